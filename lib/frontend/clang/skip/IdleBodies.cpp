#include "frontend/clang/skip/IdleBodies.h"

#include "frontend/clang/Tokens.h"
#include "frontend/clang/skip/Pieces.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace cudalint::frontend {
namespace {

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

  BitVector leadingToCuda(const CudaNames &Names) const;
  BitVector holdingFormats() const;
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

BitVector PieceGraph::leadingToCuda(const CudaNames &Names) const {
  BitVector Marked(Pieces.size());
  for (const auto &[Word, Users] : ByWord)
    if (isCudaWord(Word, Names))
      for (uint32_t Number : Users)
        Marked.set(Number);
  DenseSet<StringRef> Defined;
  for (const Piece &Each : Pieces)
    if (Each.Kind == Piece::InlineFunction || Each.Kind == Piece::OtherFunction)
      Defined.insert(Each.Signature);
  // What another file defines may do anything.
  for (auto [Number, Each] : enumerate(Pieces))
    if (Each.IsUnclear || (Each.Kind == Piece::Prototype && !Defined.contains(Each.Signature)) ||
        any_of(Each.Names, [&](StringRef Name) { return isCudaWord(Name, Names); }))
      Marked.set(Number);
  spread(Marked, ByWord, [](const Piece &Each) { return ArrayRef(Each.Names); });
  return Marked;
}

/// A format comes into a function by a macro or a constant, but not by a call.
BitVector PieceGraph::holdingFormats() const {
  BitVector Marked(Pieces.size());
  for (auto [Number, Each] : enumerate(Pieces))
    Marked[Number] = Each.HasFormat;
  spread(Marked, ByWord, [](const Piece &Each) {
    return Each.Signature.empty() ? ArrayRef(Each.Names) : ArrayRef<StringRef>();
  });
  return Marked;
}

BitVector PieceGraph::needed(size_t FirstOfHeaders, const CudaNames &Names) const {
  BitVector Marked = leadingToCuda(Names);
  Marked |= holdingFormats();
  for (auto [Number, Each] : enumerate(Pieces)) {
    if (Each.Kind == Piece::Macro)
      Marked.reset(Number);
    else if (Each.Kind != Piece::InlineFunction || Number < FirstOfHeaders)
      Marked.set(Number);
  }
  spread(Marked, ByName, [](const Piece &Each) { return ArrayRef(Each.Words); });
  return Marked;
}

} // namespace

IdleBodies::IdleBodies(const NamedFiles &Files, StringRef Prologue, const CudaNames &Names) {
  if (Files.Users.size() < 2)
    return;
  std::vector<Piece> Pieces = cutIntoPieces(Prologue).value_or(std::vector<Piece>());
  std::vector<size_t> Begins;
  for (const NamedFiles::Own &File : Files.Users) {
    std::optional<std::vector<Piece>> Cut = cutIntoPieces(File.Text);
    if (!Cut)
      return;
    Begins.push_back(Pieces.size());
    std::ranges::move(*Cut, std::back_inserter(Pieces));
    Judged.insert(File.Identity);
  }
  BitVector Idle = PieceGraph(Pieces).needed(Begins[1], Names).flip();
  for (unsigned Number : Idle.set_bits())
    if (Pieces[Number].Kind == Piece::InlineFunction)
      Places.insert({Files.Users[upper_bound(Begins, Number) - Begins.begin() - 1].Identity,
                     Pieces[Number].Offset});
}

bool IdleBodies::contains(const clang::Decl &Declared, const IncludeLog &Read) {
  const clang::SourceManager &Sources = Declared.getASTContext().getSourceManager();
  // A file that was not judged may declare what leads to CUDA.
  for (; FilesChecked < Read.UserFiles.size(); ++FilesChecked)
    if (!Judged.contains(Sources.getFileEntryRefForID(Read.UserFiles[FilesChecked])->getUniqueID()))
      Places.clear();
  const clang::FunctionDecl *Function = Declared.getAsFunction();
  if (Places.empty() || !Function || !Function->getLocation().isFileID() ||
      Function->hasAttr<clang::CUDAGlobalAttr>())
    return false;
  // Another file may call it. In C, that goes for an inline function too.
  bool IsInlined = Function->isInlined() && Function->getASTContext().getLangOpts().CPlusPlus;
  if (!IsInlined && !Function->isTemplated() && Function->getStorageClass() != clang::SC_Static)
    return false;
  auto [File, Offset] = Sources.getDecomposedLoc(Function->getLocation());
  clang::OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  // A destructor is placed at its tilde.
  Offset += isa<clang::CXXDestructorDecl>(Function);
  return Entry && Places.contains({Entry->getUniqueID(), Offset});
}

} // namespace cudalint::frontend
