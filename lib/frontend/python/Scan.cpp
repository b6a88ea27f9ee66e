// Finds a Python file's imports without parsing it, since most files of a tree never are.
#include "frontend/python/Scan.h"

#include "frontend/bindings/Syntax.h"
#include "frontend/python/Python.h"
#include "support/NameSet.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::frontend {

bool python::isImporter(StringRef Name) {
  return Name == "importorskip" || Name == "import_module" || Name == "__import__";
}

bool python::isKernelBuilder(StringRef Name) {
  return Name == "RawKernel" || Name == "RawModule" || Name == "SourceModule";
}

bool python::buildsKernels(StringRef Name, StringRef Text) {
  // Tools that have nothing to do with CUDA have a `SourceModule` too.
  return isKernelBuilder(Name) &&
         (Name != "SourceModule" || Text.contains("__global__") || Text.contains(".get_function("));
}

namespace {

bool isInName(char C) { return isAlnum(C) || C == '_' || C == '.'; }

/// The length of the string literal that the text begins with, from its first quote.
size_t stringLength(StringRef Text) {
  bool IsTriple = Text.size() >= 3 && Text[1] == Text[0] && Text[2] == Text[0];
  StringRef Quote = Text.take_front(IsTriple ? 3 : 1);
  for (size_t Pos = Quote.size(); Pos < Text.size(); Pos += Text[Pos] == '\\' ? 2 : 1) {
    if (Text.substr(Pos).starts_with(Quote))
      return Pos + Quote.size();
    if (!IsTriple && Text[Pos] == '\n')
      return Pos;
  }
  return Text.size();
}

/// Visits each simple statement's dotted names and string literals. A compound statement's header
/// counts as one. A very long one, such as a table of numbers, is visited in pieces to bound
/// memory.
void forEachStatement(StringRef Text, function_ref<void(ArrayRef<StringRef>)> Visit) {
  constexpr size_t MaxTokens = 1 << 16;
  SmallVector<StringRef> Tokens;
  for (int Depth = 0; !Text.empty();) {
    char First = Text.front();
    size_t Length = 1;
    if (First == '#') {
      Length = Text.find('\n');
    } else if (First == '\\') {
      Length = Text.starts_with("\\\r\n") ? 3 : 2;
    } else if (First == '"' || First == '\'' || isInName(First)) {
      Length = isInName(First) ? Text.take_while(isInName).size() : stringLength(Text);
      Tokens.push_back(Text.take_front(Length));
    } else if ((Depth <= 0 && StringRef("\n;:").contains(First)) ||
               (Tokens.size() >= MaxTokens && !StringRef("([{}])").contains(First))) {
      Visit(Tokens);
      Tokens.clear();
    } else {
      Depth += StringRef("([{").contains(First) - StringRef(")]}").contains(First);
    }
    Text = Text.substr(Length);
  }
  Visit(Tokens);
}

} // namespace

HostScan scanPython(StringRef Text) {
  HostScan Scan;
  NameSet Uses, QuotedNames;
  auto AddModule = [&](StringRef Dotted) {
    if (StringRef Dots = Dotted.take_while([](char C) { return C == '.'; }); !Dots.empty())
      Uses.insert(Dots);
    forEachWord(Dotted, [&](StringRef Word) {
      Scan.MentionsCuda |= Word == "cupy" || Word == "pycuda";
      // Without a kernel, CuPy has nothing to check. PyCUDA has its memory.
      Scan.OffersKernels |= Word == "pycuda";
      Uses.insert(Word);
    });
  };
  SmallVector<StringRef> Builders;
  bool HasImporter = false;
  forEachStatement(Text, [&](ArrayRef<StringRef> Tokens) {
    bool IsImport = is_contained(Tokens, "import");
    for (StringRef Token : Tokens) {
      StringRef Name = Token.trim("'\"");
      if (!all_of(Name, isInName))
        continue;
      if (Name != Token) {
        QuotedNames.insert(Name);
        continue;
      }
      if (IsImport)
        AddModule(Name);
      forEachWord(Name, [&](StringRef Word) {
        HasImporter |= python::isImporter(Word);
        if (python::isKernelBuilder(Word) && !is_contained(Builders, Word))
          Builders.push_back(Word);
      });
    }
  });
  if (HasImporter)
    for_each(QuotedNames.sorted(), AddModule);
  if (any_of(Builders, [&](StringRef Name) { return python::buildsKernels(Name, Text); }))
    Scan.MentionsCuda = Scan.OffersKernels = true;
  Scan.Uses = Uses.take();
  return Scan;
}

} // namespace cudalint::frontend
