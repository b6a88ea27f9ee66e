#include "workspace/buildfiles/Templates.h"

#include "support/FileKind.h"
#include "support/Paths.h"
#include "workspace/buildfiles/BuildInput.h"

#include "llvm/ADT/StringExtras.h"

#include <dlfcn.h>

using namespace llvm;

namespace cudalint::workspace {
namespace {

using ValueLookup = function_ref<std::optional<std::string>(StringRef)>;

bool isNameChar(char C) { return isAlnum(C) || C == '_'; }

/// `#define NAME rest`; all empty for a line that is no directive.
struct Directive {
  explicit Directive(StringRef Line) {
    Line = Line.ltrim();
    if (!Line.consume_front("#"))
      return;
    Word = Line.ltrim().take_while(isNameChar);
    Line = Line.ltrim().drop_front(Word.size()).ltrim();
    Name = Line.take_while(isNameChar);
    Rest = Line.drop_front(Name.size());
  }

  StringRef Word, Name, Rest;
};

/// Replaces `@NAME@` and `${NAME}`. In a string or a comment, one that is not known can stay.
std::string substitute(StringRef Line, bool IsAtOnly, ValueLookup ValueOf, BuildInput &Input) {
  std::string Result;
  bool IsInString = false, IsInComment = Line.ltrim().starts_with("* ");
  while (!Line.empty()) {
    StringRef After = Line;
    bool IsAt = After.consume_front("@");
    StringRef Name =
        IsAt || (!IsAtOnly && After.consume_front("${")) ? After.take_while(isNameChar) : "";
    After = After.drop_front(Name.size());
    if (Name.empty() || !After.consume_front(IsAt ? "@" : "}")) {
      IsInString ^= Line.front() == '"';
      IsInComment |= !IsInString && (Line.starts_with("//") || Line.starts_with("/*"));
      Result += Line.front();
      Line = Line.drop_front();
      continue;
    }
    std::string Value = ValueOf(Name).value_or(UnknownText.str());
    if (Input.spend(Value.size()) && isKnown(Value) && !StringRef(Value).contains('\n'))
      Result += Value;
    else
      Result += IsInString || IsInComment ? Line.drop_back(After.size()) : StringRef(UnknownText);
    Line = After;
  }
  return Result;
}

GeneratedHeader::Line configureLine(StringRef Line, bool IsAtOnly, ValueLookup ValueOf,
                                    BuildInput &Input) {
  Directive Parts(Line);
  std::string Text = Line.str(), Macro = Parts.Name.str();
  if (Parts.Word == "cmakedefine" || Parts.Word == "cmakedefine01" || Parts.Word == "mesondefine") {
    std::string Value = ValueOf(Parts.Name).value_or("");
    bool IsOn = isKnown(Value) && !isFalseInCMake(Value);
    if (Parts.Word == "cmakedefine01")
      return {"#define " + Macro + (IsOn ? " 1" : " 0"), Macro};
    if (!IsOn)
      return {};
    Text = "#define " + Macro + Parts.Rest.str();
  }
  Text = substitute(Text, IsAtOnly, ValueOf, Input);
  if (!isKnown(Text)) {
    // In an `#if`, an undefined name is 0, but an undefined `NAME()` is an error.
    if (Parts.Word == "define" && Parts.Rest.starts_with("()"))
      return {"#define " + Macro + "() 0", Macro};
    // A condition that is left out would take its `#endif` with it.
    bool IsCondition = Parts.Word == "if" || Parts.Word == "elif";
    return {IsCondition ? "#" + Parts.Word.str() + " 0" : ""};
  }
  bool IsChosen = Parts.Word.contains("define") && Text != Line;
  return {Text, IsChosen ? Macro : ""};
}

/// As `AC_CHECK_FUNCS`. The C library that we run on stands for the one that it would link.
void defineFunctionsPresent(StringRef Names, StringMap<std::string> &Values) {
  SmallVector<StringRef> Words;
  SplitString(Names, Words);
  for (StringRef Name : Words)
    if (dlsym(RTLD_DEFAULT, Name.str().c_str()))
      Values["HAVE_" + Name.upper()] = "1";
}

/// What a configure.ac defines outside any test.
StringMap<std::string> plainDefinitions(StringRef Script) {
  StringMap<std::string> Values{{"STDC_HEADERS", "1"}};
  int Depth = 0;
  for (StringRef Line : split(Script, '\n')) {
    StringRef First = Line.ltrim().take_while(isNameChar);
    Depth += (First == "if" || First == "case") - (First == "fi" || First == "esac");
    if (Depth > 0 || !Line.starts_with("AC_"))
      continue;
    SmallVector<StringRef> Arguments;
    for (StringRef Argument : split(Line.split('(').second.rsplit(')').first, ','))
      Arguments.push_back(Argument.trim(" \t[]"));
    if (First == "AC_DEFINE" && !Arguments.empty())
      Values[Arguments[0]] = Arguments.size() > 1 ? Arguments[1] : "1";
    if (First == "AC_CHECK_FUNCS" && !Arguments.empty())
      defineFunctionsPresent(Arguments[0], Values);
    if (First == "AC_C_RESTRICT")
      Values["restrict"] = "__restrict";
    if (First != "AC_INIT" || Arguments.size() < 2)
      continue;
    Values["PACKAGE"] = Values["PACKAGE_NAME"] = "\"" + Arguments[0].str() + "\"";
    Values["VERSION"] = Values["PACKAGE_VERSION"] = "\"" + Arguments[1].str() + "\"";
    Values["PACKAGE_STRING"] = ("\"" + Arguments[0] + " " + Arguments[1] + "\"").str();
  }
  return Values;
}

/// Whether the macro is autoconf's name for a header that is here, as `HAVE_SYS_TIME_H`.
bool namesPresentHeader(StringRef Macro, BuildInput &Input) {
  if (!Macro.consume_front("HAVE_") || !Macro.consume_back("_H"))
    return false;
  std::string Header = Macro.lower() + ".h";
  auto [Folder, Rest] = StringRef(Header).split('_');
  return Input.hasSystemHeader(Header) ||
         (!Rest.empty() && Input.hasSystemHeader((Folder + "/" + Rest).str()));
}

} // namespace

std::string GeneratedHeader::text(function_ref<bool(StringRef)> IsDecided) const {
  std::string Result;
  for (const auto &[Text, Macro] : Lines)
    Result += (!Macro.empty() && IsDecided(Macro) ? "" : Text) + "\n";
  return Result;
}

StringRef headerOfTemplate(StringRef Path) {
  for (StringRef Suffix : {".cmake.in", ".in.cmake", ".in", ".cmake", ".cmakein", ".meson"})
    if (Path.consume_back(Suffix))
      return is_contained({FileKind::Header, FileKind::CudaHeader}, kindOf(Path)) ? Path : "";
  return "";
}

bool isFalseInCMake(StringRef Value) {
  return is_contained<StringRef>({"", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND"},
                                 Value.upper()) ||
         Value.ends_with("-NOTFOUND");
}

GeneratedHeader configureHeader(StringRef Template, bool IsAtOnly, BuildInput &Input,
                                ValueLookup ValueOf) {
  GeneratedHeader Header{realPath(Template)};
  std::string Text = Input.read(Template);
  for (StringRef Line : split(Text, '\n'))
    if (Input.spend())
      Header.Lines.push_back(configureLine(Line, IsAtOnly, ValueOf, Input));
  return Header;
}

GeneratedHeader autoconfHeader(StringRef Template, StringRef Script, BuildInput &Input) {
  StringMap<std::string> Values = plainDefinitions(Input.read(Script));
  GeneratedHeader Header = configureHeader(Template, /*IsAtOnly=*/false, Input,
                                           [](StringRef) { return std::optional<std::string>(); });
  // A template that defines the macro itself means its `#undef` as C does.
  StringSet<> Defined;
  for (const GeneratedHeader::Line &Line : Header.Lines)
    if (Directive Parts(Line.Text); Parts.Word == "define")
      Defined.insert(Parts.Name);
  for (GeneratedHeader::Line &Line : Header.Lines) {
    Directive Parts(Line.Text);
    std::string Macro = Parts.Name.str();
    if (Parts.Word != "undef" || Defined.contains(Macro))
      continue;
    if (namesPresentHeader(Macro, Input))
      Values[Macro] = "1";
    auto Value = Values.find(Macro);
    Line = {Value == Values.end() ? "" : "#define " + Macro + " " + Value->second, Macro};
  }
  return Header;
}

} // namespace cudalint::workspace
