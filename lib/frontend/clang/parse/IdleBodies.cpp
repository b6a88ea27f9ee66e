#include "frontend/clang/parse/IdleBodies.h"

#include "frontend/clang/scan/Tokens.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

/// Of files that the walk missed, each may cost a new judgment of all the others.
constexpr unsigned MaxUnforeseen = 16;

bool isCudaWord(StringRef Word, const CudaNames &Names) {
  return is_contained({"cuda", "thrust", "cub", "__global__"}, Word) ||
         Names.hasLibraryPrefix(Word) || Names.table().isInAddedName(Word);
}

/// The pieces of all the files, joined by the names that one has and another uses.
class PieceGraph {
public:
  explicit PieceGraph(ArrayRef<Piece> Pieces);

  /// The pieces that must be parsed, given that those from `FirstOfHeaders` on are in headers.
  BitVector needed(size_t FirstOfHeaders, const CudaNames &Names) const;

private:
  using Index = DenseMap<StringRef, SmallVector<uint32_t, 2>>;

  BitVector holdingCuda(const CudaNames &Names) const;
  BitVector holdingFormats() const;
  /// Adds what may call, at any depth, the marked pieces or another file's code.
  BitVector leadingTo(BitVector Marked) const;
  /// Adds what holds the marked pieces by a macro, a constant or a type, but not by a call.
  void spreadByText(BitVector &Marked) const;
  /// Adds what the marked pieces use.
  void spreadByUse(BitVector &Marked) const;
  /// From each marked piece, marks those that `Listed` has under any of its `Keys`, and so on.
  void spread(BitVector &Marked, const Index &Listed,
              function_ref<ArrayRef<StringRef>(const Piece &)> Keys) const;

  ArrayRef<Piece> Pieces;
  Index ByName;
  Index ByWord;
};

PieceGraph::PieceGraph(ArrayRef<Piece> Pieces) : Pieces(Pieces) {
  for (auto [Number, Each] : enumerate(Pieces)) {
    for (StringRef Name : Each.Names)
      if (!isKeyword(Name))
        ByName[Name].push_back(Number);
    for (StringRef Word : Each.Words)
      if (auto &Users = ByWord[Word]; Users.empty() || Users.back() != Number)
        Users.push_back(Number);
  }
}

void PieceGraph::spread(BitVector &Marked, const Index &Listed,
                        function_ref<ArrayRef<StringRef>(const Piece &)> Keys) const {
  SmallVector<unsigned> Pending(Marked.set_bits());
  DenseSet<StringRef> Done;
  while (!Pending.empty())
    for (StringRef Key : Keys(Pieces[Pending.pop_back_val()]))
      if (auto Found = Listed.find(Key);
          Found != Listed.end() && Done.insert(Key).second && ByName.contains(Key))
        for (uint32_t Number : Found->second)
          if (!Marked[Number]) {
            Marked.set(Number);
            Pending.push_back(Number);
          }
}

void PieceGraph::spreadByText(BitVector &Marked) const {
  spread(Marked, ByWord, [](const Piece &Each) {
    return Each.Signature.empty() ? ArrayRef(Each.Names) : ArrayRef<StringRef>();
  });
}

void PieceGraph::spreadByUse(BitVector &Marked) const {
  spread(Marked, ByName, [](const Piece &Each) { return ArrayRef(Each.Words); });
}

BitVector PieceGraph::holdingCuda(const CudaNames &Names) const {
  BitVector Marked(Pieces.size());
  for (const auto &[Word, Users] : ByWord)
    if (isCudaWord(Word, Names))
      for (uint32_t Number : Users)
        Marked.set(Number);
  for (auto [Number, Each] : enumerate(Pieces))
    if (Each.IsUnclear ||
        any_of(Each.Names, [&](StringRef Name) { return isCudaWord(Name, Names); }))
      Marked.set(Number);
  spreadByText(Marked);
  return Marked;
}

BitVector PieceGraph::leadingTo(BitVector Marked) const {
  DenseSet<StringRef> Defined;
  for (const Piece &Each : Pieces)
    if (Each.Kind == Piece::InlineFunction || Each.Kind == Piece::OtherFunction)
      Defined.insert(Each.Signature);
  // What another file defines may do anything.
  for (auto [Number, Each] : enumerate(Pieces))
    if (Each.Kind == Piece::Prototype && !Defined.contains(Each.Signature))
      Marked.set(Number);
  spread(Marked, ByWord, [](const Piece &Each) { return ArrayRef(Each.Names); });
  return Marked;
}

BitVector PieceGraph::holdingFormats() const {
  BitVector Marked(Pieces.size());
  for (auto [Number, Each] : enumerate(Pieces))
    Marked[Number] = Each.HasFormat;
  spreadByText(Marked);
  return Marked;
}

BitVector PieceGraph::needed(size_t FirstOfHeaders, const CudaNames &Names) const {
  BitVector WithCuda = holdingCuda(Names);
  BitVector Marked = leadingTo(WithCuda);
  Marked |= holdingFormats();
  for (auto [Number, Each] : enumerate(Pieces)) {
    if (Each.Kind == Piece::Macro)
      Marked.reset(Number);
    else if (Each.Kind != Piece::InlineFunction || Number < FirstOfHeaders)
      Marked.set(Number);
    else if (Each.IsTemplated)
      // With no instance, it is checked only if it calls CUDA itself.
      Marked[Number] = WithCuda[Number];
  }
  spreadByUse(Marked);
  return Marked;
}

} // namespace

IdleBodies::IdleBodies(const NamedFiles &Files, StringRef Prologue, const CudaNames &Names)
    : Names(Names), IsSure(Files.Users.size() > 1) {
  if (IsSure)
    Prepared = std::async([this, &Files, Prologue] { prepare(Files, Prologue); });
}

void IdleBodies::prepare(const NamedFiles &Files, StringRef Prologue) {
  Pieces = cutIntoPieces(Prologue).value_or(std::vector<Piece>());
  IsSure = add(Files.Users.front().Identity, Files.Users.front().Text);
  if (!IsSure)
    return;
  // One that cannot be added does harm only if it is read.
  for (const NamedFiles::Own &File : drop_begin(Files.Users))
    if (!File.isLong())
      add(File.Identity, File.Text);
  judge();
}

bool IdleBodies::add(sys::fs::UniqueID Identity, StringRef Text) {
  std::optional<std::vector<Piece>> Cut = cutIntoPieces(Text);
  if (!Cut)
    return false;
  Begins.push_back(Pieces.size());
  Identities.insert(Identity);
  std::ranges::move(*Cut, std::back_inserter(Pieces));
  Places.reset();
  return true;
}

void IdleBodies::judge() {
  Places.emplace();
  BitVector Idle =
      PieceGraph(Pieces).needed(Begins.size() > 1 ? Begins[1] : Pieces.size(), Names).flip();
  for (unsigned Number : Idle.set_bits())
    if (Pieces[Number].Kind == Piece::InlineFunction)
      Places->insert(
          {Identities[upper_bound(Begins, Number) - Begins.begin() - 1], Pieces[Number].Offset});
}

bool IdleBodies::contains(const clang::Decl &Declared, const IncludeLog &Read) {
  const clang::SourceManager &Sources = Declared.getASTContext().getSourceManager();
  const clang::FunctionDecl *Function = Declared.getAsFunction();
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
  // A file that was not foreseen may declare what leads to CUDA.
  for (; IsSure && FilesChecked < Read.UserFiles.size(); ++FilesChecked) {
    clang::FileID Next = Read.UserFiles[FilesChecked];
    sys::fs::UniqueID Identity = Sources.getFileEntryRefForID(Next)->getUniqueID();
    if (!Identities.contains(Identity) &&
        (++Unforeseen > MaxUnforeseen || !add(Identity, Sources.getBufferData(Next))))
      IsSure = false;
  }
  if (!IsSure)
    return false;
  if (!Places)
    judge();
  auto [File, Offset] = Sources.getDecomposedLoc(Function->getLocation());
  clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  // A destructor is placed at its tilde.
  Offset += isa<clang::CXXDestructorDecl>(Function);
  return Entry && Places->contains({Entry->getUniqueID(), Offset});
}

} // namespace cudalint::frontend
