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
  auto [Known, IsNew] = BySpan.try_emplace(Lines);
  const report::SourceText &File = Text[Lines.File];
  StringRef First = File.line(Lines.Line), Last = File.line(std::max(Lines.Line, Lines.EndLine));
  if (IsNew && First.data() && Last.data())
    Known->second = frontend::tokenize(StringRef(First.begin(), Last.end() - First.begin()));
  return Known->second;
}

Configurations::Configurations(DirectiveCache &Cache, const workspace::File &Edited, uint32_t Line)
    : Cache(Cache), Edited(Edited), EditedLine(Line) {
  const frontend::Directives &Own = Cache[Edited.Path];
  for (size_t Arm = Own.armAt(Line); Arm; Arm = Own.Arms[Arm].Outer)
    Given.insert(Own.Arms[Arm].Conditions.begin(), Own.Arms[Arm].Conditions.end());
  Visible[&Edited] = Presence::All;
  addHeadersOf(Edited);
}

void Configurations::addHeadersOf(const workspace::File &Includer) {
  for (SmallVector<const workspace::File *> Pending{&Includer}; !Pending.empty();) {
    const workspace::File &Next = *Pending.pop_back_val();
    StringMap<Presence> ByName;
    for (const frontend::IncludeDirective &Include : Cache[Next.Path].Includes) {
      Presence &Best = ByName[Include.FileName.lower()];
      Best = std::max(Best, presence(Next, Include.InArm, Include.Line));
    }
    for (const workspace::File *Header : Next.Includes) {
      // With no directive of its name, it came by a flag or through a link.
      auto Named = ByName.find(sys::path::filename(Header->Path).lower());
      Presence Included = Named == ByName.end() ? Presence::Some : Named->second;
      if (!Header->IsTooLarge && Included > Visible.lookup(Header)) {
        Visible[Header] = Included;
        Pending.push_back(Header);
      }
    }
  }
}

Configurations::Presence Configurations::presence(const frontend::Directives &In,
                                                  size_t Arm) const {
  Presence Found = Presence::All;
  for (; Arm; Arm = In.Arms[Arm].Outer)
    for (const auto &[Text, Value] : In.Arms[Arm].Conditions) {
      bool IsConstant = Text == "0" || Text == "1";
      if (IsConstant ? (Text == "1") != Value : Given.contains({Text, !Value}))
        return Presence::None;
      if (!IsConstant && !Given.contains({Text, Value}) && !isSettledByCompiler(Text))
        Found = Presence::Some;
    }
  return Found;
}

Configurations::Presence Configurations::presence(const workspace::File &In, size_t Arm,
                                                  uint32_t Line) const {
  if (&In == &Edited && Line > EditedLine)
    return Presence::None;
  return std::min(Visible.lookup(&In), presence(Cache[In.Path], Arm));
}

bool Configurations::compileAlike(const report::Span &Code) const {
  const frontend::Directives &In = Cache[Code.File];
  uint32_t LastLine = std::max(Code.Line, Code.EndLine);
  size_t Arm = In.armAt(Code.Line);
  if (presence(In, Arm) == Presence::Some)
    return false;
  for (++Arm; Arm < In.Arms.size() && In.Arms[Arm].FirstLine <= LastLine; ++Arm)
    if (In.Arms[Arm].LastLine >= Code.Line && presence(In, Arm) == Presence::Some)
      return false;
  return true;
}

SmallVector<const frontend::MacroDefinition *, 1>
Configurations::definitions(StringRef Macro) const {
  SmallVector<const frontend::MacroDefinition *, 1> Found;
  for (const workspace::File *Read : make_first_range(Visible))
    if (auto Named = Cache[Read->Path].Macros.find(Macro); Named != Cache[Read->Path].Macros.end())
      for (const frontend::MacroDefinition &Each : Named->second)
        if (presence(*Read, Each.InArm, Each.Line) != Presence::None)
          Found.push_back(&Each);
  return Found;
}

bool Configurations::agreeOn(StringRef Name) {
  if (auto Known = Agreements.find(Name); Known != Agreements.end())
    return Known->second;
  bool &IsAgreed = Agreements[Name];
  SetVector<StringRef> Names;
  Names.insert(Name);
  for (size_t Done = 0; Done < Names.size(); ++Done) {
    StringRef Next = Names[Done];
    size_t Definitions = 0;
    for (const workspace::File *Read : make_first_range(Visible)) {
      const frontend::Directives &In = Cache[Read->Path];
      if (auto Named = In.Macros.find(Next); Named != In.Macros.end())
        for (const frontend::MacroDefinition &Each : Named->second) {
          Presence Defined = presence(*Read, Each.InArm, Each.Line);
          if (Defined == Presence::None)
            continue;
          if (Defined == Presence::Some || ++Definitions > 1)
            return false;
          for (const frontend::RawToken &Word : Each.Body)
            if (Word.isName())
              Names.insert(Word.Text);
        }
      if (auto Named = In.Declarations.find(Next); Named != In.Declarations.end())
        for (const frontend::Declaration &Each : Named->second) {
          if (presence(*Read, Each.InArm, /*Line=*/0) == Presence::Some)
            return false;
          Names.insert(Each.Type);
        }
    }
  }
  return IsAgreed = true;
}

} // namespace cudalint::driver
