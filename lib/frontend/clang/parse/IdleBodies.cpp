#include "frontend/clang/parse/IdleBodies.h"

#include "frontend/clang/scan/Tokens.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// Each file that the include walk missed may force the whole graph to be rebuilt.
constexpr unsigned MaxUnexpectedFiles = 16;

bool isCudaName(StringRef Name, const CudaNames &Names) {
  return is_contained({"cuda", "thrust", "cub", "__global__"}, Name) ||
         Names.hasLibraryPrefix(Name) || Names.table().isPartOfUserEntryName(Name);
}

/// The declarations of all the files, with an edge wherever one uses a name that another declares.
class ReferenceGraph {
public:
  explicit ReferenceGraph(ArrayRef<DeclSummary> Summaries);

  /// The declarations that must be parsed. Those from `FirstInHeaders` on are in headers.
  BitVector findNeeded(size_t FirstInHeaders, const CudaNames &Names) const;

private:
  using NameIndex = DenseMap<StringRef, SmallVector<uint32_t, 2>>;

  BitVector findCudaUsers(const CudaNames &Names) const;
  BitVector findFormatUsers() const;
  /// Adds the transitive callers of the marked declarations, and of functions that another file
  /// defines.
  BitVector withCallers(BitVector Marked) const;
  /// Marks the transitive users of the marked macros, constants and types. Calls are not followed.
  void markNonCallUsers(BitVector &Marked) const;
  /// Marks all that the marked declarations use, transitively.
  void markDependencies(BitVector &Marked) const;
  /// For each marked declaration, marks those that `Edges` lists under any of its `Keys`, until
  /// nothing changes.
  void propagate(BitVector &Marked, const NameIndex &Edges,
                 function_ref<ArrayRef<StringRef>(const DeclSummary &)> Keys) const;

  ArrayRef<DeclSummary> Summaries;
  NameIndex DeclarersByName;
  NameIndex UsersByName;
};

ReferenceGraph::ReferenceGraph(ArrayRef<DeclSummary> Summaries) : Summaries(Summaries) {
  for (auto [Id, Summary] : enumerate(Summaries)) {
    for (StringRef Name : Summary.Names)
      if (!isKeyword(Name))
        DeclarersByName[Name].push_back(Id);
    for (StringRef Name : Summary.UsedNames)
      if (auto &Users = UsersByName[Name]; Users.empty() || Users.back() != Id)
        Users.push_back(Id);
  }
}

void ReferenceGraph::propagate(BitVector &Marked, const NameIndex &Edges,
                               function_ref<ArrayRef<StringRef>(const DeclSummary &)> Keys) const {
  SmallVector<unsigned> Worklist(Marked.set_bits());
  DenseSet<StringRef> VisitedKeys;
  while (!Worklist.empty())
    for (StringRef Key : Keys(Summaries[Worklist.pop_back_val()]))
      if (auto It = Edges.find(Key);
          It != Edges.end() && VisitedKeys.insert(Key).second && DeclarersByName.contains(Key))
        for (uint32_t Id : It->second)
          if (!Marked[Id]) {
            Marked.set(Id);
            Worklist.push_back(Id);
          }
}

void ReferenceGraph::markNonCallUsers(BitVector &Marked) const {
  propagate(Marked, UsersByName, [](const DeclSummary &Summary) {
    return Summary.Signature.empty() ? ArrayRef(Summary.Names) : ArrayRef<StringRef>();
  });
}

void ReferenceGraph::markDependencies(BitVector &Marked) const {
  propagate(Marked, DeclarersByName,
            [](const DeclSummary &Summary) { return ArrayRef(Summary.UsedNames); });
}

BitVector ReferenceGraph::findCudaUsers(const CudaNames &Names) const {
  BitVector Marked(Summaries.size());
  for (const auto &[Name, Users] : UsersByName)
    if (isCudaName(Name, Names))
      for (uint32_t Id : Users)
        Marked.set(Id);
  for (auto [Id, Summary] : enumerate(Summaries))
    if (Summary.MayHideCuda ||
        any_of(Summary.Names, [&](StringRef Name) { return isCudaName(Name, Names); }))
      Marked.set(Id);
  markNonCallUsers(Marked);
  return Marked;
}

BitVector ReferenceGraph::withCallers(BitVector Marked) const {
  DenseSet<StringRef> Defined;
  for (const DeclSummary &Summary : Summaries)
    if (Summary.Kind == DeclSummary::InlineFunction || Summary.Kind == DeclSummary::OtherFunction)
      Defined.insert(Summary.Signature);
  // What another file defines may do anything.
  for (auto [Id, Summary] : enumerate(Summaries))
    if (Summary.Kind == DeclSummary::Prototype && !Defined.contains(Summary.Signature))
      Marked.set(Id);
  propagate(Marked, UsersByName,
            [](const DeclSummary &Summary) { return ArrayRef(Summary.Names); });
  return Marked;
}

BitVector ReferenceGraph::findFormatUsers() const {
  BitVector Marked(Summaries.size());
  for (auto [Id, Summary] : enumerate(Summaries))
    Marked[Id] = Summary.HasFormat;
  markNonCallUsers(Marked);
  return Marked;
}

BitVector ReferenceGraph::findNeeded(size_t FirstInHeaders, const CudaNames &Names) const {
  BitVector WithCuda = findCudaUsers(Names);
  BitVector Marked = withCallers(WithCuda);
  Marked |= findFormatUsers();
  for (auto [Id, Summary] : enumerate(Summaries)) {
    if (Summary.Kind == DeclSummary::Macro)
      Marked.reset(Id);
    else if (Summary.Kind != DeclSummary::InlineFunction || Id < FirstInHeaders)
      Marked.set(Id);
    else if (Summary.IsTemplated)
      // With no instance, it is checked only if it calls CUDA itself.
      Marked[Id] = WithCuda[Id];
  }
  markDependencies(Marked);
  return Marked;
}

} // namespace

IdleBodies::IdleBodies(const IncludedFiles &Files, StringRef Prologue, const CudaNames &Names)
    : Names(Names), IsReliable(Files.UserFiles.size() > 1) {
  if (IsReliable)
    Prepared = std::async([this, &Files, Prologue] { prepare(Files, Prologue); });
}

void IdleBodies::prepare(const IncludedFiles &Files, StringRef Prologue) {
  Summaries = summarizeDeclarations(Prologue).value_or(std::vector<DeclSummary>());
  IsReliable = addFile(Files.UserFiles.front().Identity, Files.UserFiles.front().Text);
  if (!IsReliable)
    return;
  // A header that cannot be summarised matters only if the parse reads it, which `contains` checks.
  for (const IncludedFiles::UserFile &File : drop_begin(Files.UserFiles))
    if (!File.isLong())
      addFile(File.Identity, File.Text);
  findIdleFunctions();
}

bool IdleBodies::addFile(sys::fs::UniqueID Identity, StringRef Text) {
  std::optional<std::vector<DeclSummary>> FileSummaries = summarizeDeclarations(Text);
  if (!FileSummaries)
    return false;
  FileStarts.push_back(Summaries.size());
  Identities.insert(Identity);
  std::ranges::move(*FileSummaries, std::back_inserter(Summaries));
  IdleFunctions.reset();
  return true;
}

void IdleBodies::findIdleFunctions() {
  IdleFunctions.emplace();
  BitVector Idle = ReferenceGraph(Summaries)
                       .findNeeded(FileStarts.size() > 1 ? FileStarts[1] : Summaries.size(), Names)
                       .flip();
  for (unsigned Id : Idle.set_bits())
    if (Summaries[Id].Kind == DeclSummary::InlineFunction)
      IdleFunctions->insert(
          {Identities[upper_bound(FileStarts, Id) - FileStarts.begin() - 1], Summaries[Id].Offset});
}

bool IdleBodies::contains(const clang::Decl &D, const IncludeLog &Includes) {
  const clang::SourceManager &Sources = D.getASTContext().getSourceManager();
  const clang::FunctionDecl *Function = D.getAsFunction();
  if (!Function || !Function->getLocation().isFileID() ||
      Function->hasAttr<clang::CUDAGlobalAttr>() ||
      Sources.isInSystemHeader(Function->getLocation()))
    return false;
  // Another file may call it. In C, that goes for an inline function too.
  bool IsInlined = Function->isInlined() && Function->getASTContext().getLangOpts().CPlusPlus;
  if (!IsInlined && !Function->isTemplated() && Function->getStorageClass() != clang::SC_Static)
    return false;
  if (Prepared.valid())
    Prepared.get();
  // A file that the include walk missed may declare something that reaches CUDA.
  for (; IsReliable && FilesChecked < Includes.UserFiles.size(); ++FilesChecked) {
    clang::FileID Id = Includes.UserFiles[FilesChecked];
    sys::fs::UniqueID Identity = Sources.getFileEntryRefForID(Id)->getUniqueID();
    if (!Identities.contains(Identity) &&
        (++UnexpectedFiles > MaxUnexpectedFiles || !addFile(Identity, Sources.getBufferData(Id))))
      IsReliable = false;
  }
  if (!IsReliable)
    return false;
  if (!IdleFunctions)
    findIdleFunctions();
  auto [File, Offset] = Sources.getDecomposedLoc(Function->getLocation());
  clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  // A destructor is placed at its tilde.
  Offset += isa<clang::CXXDestructorDecl>(Function);
  return Entry && IdleFunctions->contains({Entry->getUniqueID(), Offset});
}

} // namespace cudalint::frontend
