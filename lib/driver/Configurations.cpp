#include "driver/Configurations.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudalint::driver {

/// Whether a condition asks which language is compiled, or whether a header of the toolkit has been
/// read (`__DRIVER_TYPES_H__`). No flag changes that for a line that calls CUDA.
static bool isSettledByCompiler(StringRef Condition) {
  return Condition.consume_front("defined") && Condition.starts_with("__") &&
         (is_contained({"__cplusplus", "__CUDACC__", "__NVCC__"}, Condition) ||
          Condition.ends_with("_H__"));
}

const frontend::Directives &DirectiveCache::operator[](StringRef Path) {
  return ByFile.try_emplace(Path, Text[Path].text()).first->second;
}

ArrayRef<frontend::RawToken> DirectiveCache::tokens(const report::Span &Lines) {
  auto [It, IsNew] = BySpan.try_emplace(Lines);
  const report::SourceText &File = Text[Lines.File];
  StringRef First = File.line(Lines.Line), Last = File.line(std::max(Lines.Line, Lines.EndLine));
  if (IsNew && First.data() && Last.data())
    It->second = frontend::tokenize(StringRef(First.begin(), Last.end() - First.begin()));
  return It->second;
}

Configurations::Configurations(DirectiveCache &Cache, const workspace::File &Edited, uint32_t Line)
    : Cache(Cache), Edited(Edited), EditedLine(Line) {
  const frontend::Directives &FileDirectives = Cache[Edited.Path];
  for (size_t Arm = FileDirectives.armAt(Line); Arm; Arm = FileDirectives.Arms[Arm].Outer)
    Enclosing.insert(FileDirectives.Arms[Arm].Conditions.begin(),
                     FileDirectives.Arms[Arm].Conditions.end());
  Visible[&Edited] = Presence::All;
  addHeadersOf(Edited);
}

void Configurations::addHeadersOf(const workspace::File &Includer) {
  for (SmallVector<const workspace::File *> Pending{&Includer}; !Pending.empty();) {
    const workspace::File &File = *Pending.pop_back_val();
    StringMap<Presence> ByName;
    for (const frontend::IncludeDirective &Include : Cache[File.Path].Includes) {
      Presence &Best = ByName[Include.FileName.lower()];
      Best = std::max(Best, presence(File, Include.ArmIndex, Include.Line));
    }
    for (const workspace::File *Header : File.Includes) {
      // If no `#include` names the header, it came from a flag or through a symbolic link.
      auto It = ByName.find(sys::path::filename(Header->Path).lower());
      Presence Included = It == ByName.end() ? Presence::Some : It->second;
      if (!Header->IsTooLarge && Included > Visible.lookup(Header)) {
        Visible[Header] = Included;
        Pending.push_back(Header);
      }
    }
  }
}

Configurations::Presence Configurations::presence(const frontend::Directives &FileDirectives,
                                                  size_t Arm) const {
  Presence Result = Presence::All;
  for (; Arm; Arm = FileDirectives.Arms[Arm].Outer)
    for (const auto &[Text, Value] : FileDirectives.Arms[Arm].Conditions) {
      bool IsConstant = Text == "0" || Text == "1";
      bool IsContradicted =
          IsConstant ? (Text == "1") != Value : Enclosing.contains({Text, !Value});
      if (IsContradicted)
        return Presence::None;
      if (!IsConstant && !Enclosing.contains({Text, Value}) && !isSettledByCompiler(Text))
        Result = Presence::Some;
    }
  return Result;
}

Configurations::Presence Configurations::presence(const workspace::File &File, size_t Arm,
                                                  uint32_t Line) const {
  if (&File == &Edited && Line > EditedLine)
    return Presence::None;
  return std::min(Visible.lookup(&File), presence(Cache[File.Path], Arm));
}

bool Configurations::compileAlike(const report::Span &Code) const {
  const frontend::Directives &FileDirectives = Cache[Code.File];
  uint32_t LastLine = std::max(Code.Line, Code.EndLine);
  size_t Arm = FileDirectives.armAt(Code.Line);
  if (presence(FileDirectives, Arm) == Presence::Some)
    return false;
  for (++Arm; Arm < FileDirectives.Arms.size() && FileDirectives.Arms[Arm].FirstLine <= LastLine;
       ++Arm)
    if (FileDirectives.Arms[Arm].LastLine >= Code.Line &&
        presence(FileDirectives, Arm) == Presence::Some)
      return false;
  return true;
}

SmallVector<const frontend::MacroDefinition *, 1>
Configurations::definitions(StringRef Macro) const {
  SmallVector<const frontend::MacroDefinition *, 1> Result;
  for (const workspace::File *File : make_first_range(Visible))
    if (auto It = Cache[File->Path].Macros.find(Macro); It != Cache[File->Path].Macros.end())
      for (const frontend::MacroDefinition &Definition : It->second)
        if (presence(*File, Definition.ArmIndex, Definition.Line) != Presence::None)
          Result.push_back(&Definition);
  return Result;
}

bool Configurations::agreeOn(StringRef Name) {
  if (auto Cached = Agreements.find(Name); Cached != Agreements.end())
    return Cached->second;
  bool &IsAgreed = Agreements[Name];
  SetVector<StringRef> Names;
  Names.insert(Name);
  for (size_t I = 0; I < Names.size(); ++I) {
    StringRef Current = Names[I];
    size_t DefinitionCount = 0;
    for (const workspace::File *File : make_first_range(Visible)) {
      const frontend::Directives &FileDirectives = Cache[File->Path];
      if (auto It = FileDirectives.Macros.find(Current); It != FileDirectives.Macros.end())
        for (const frontend::MacroDefinition &Definition : It->second) {
          Presence Defined = presence(*File, Definition.ArmIndex, Definition.Line);
          if (Defined == Presence::None)
            continue;
          if (Defined == Presence::Some || ++DefinitionCount > 1)
            return false;
          for (const frontend::RawToken &Token : Definition.Body)
            if (Token.isName())
              Names.insert(Token.Text);
        }
      if (auto It = FileDirectives.Declarations.find(Current);
          It != FileDirectives.Declarations.end())
        for (const frontend::Declaration &Decl : It->second) {
          if (presence(*File, Decl.ArmIndex, /*Line=*/0) == Presence::Some)
            return false;
          Names.insert(Decl.Type);
        }
    }
  }
  return IsAgreed = true;
}

} // namespace cudalint::driver
