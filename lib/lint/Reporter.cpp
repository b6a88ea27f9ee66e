#include "lint/Reporter.h"

#include "analysis/queries/VariableNames.h"
#include "lint/Wording.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::lint {

/// Of a longer chain of calls, the innermost are told.
constexpr size_t MaxChainNotes = 6;

Place::Place(const Argument &Given)
    : Where(Given.Written ? Given.Written->Where : ir::Range()), Parameter(Given.Position),
      IsEditable(Given.Written && Given.Written->IsEditable) {}

Place::Place(const Use &Used) : Place(Used.From) {}

Place Place::calleeOf(const ir::Instruction &Call) {
  Place Made(Call.Site->Arguments[0].Where);
  Made.IsEditable = Call.Site->IsEditable && Made.Where;
  return Made;
}

Place Place::inLiteral(const ir::Argument &Written, const ir::String &Literal, uint32_t Offset,
                       uint32_t Length) {
  // Escapes move the characters, so the piece is found by how many like it come before.
  StringRef Piece = Literal.Text.substr(Offset, Length);
  size_t Column = Written.Text.find(Piece);
  for (size_t Before = Literal.Text.take_front(Offset).count(Piece); Before > 0; --Before)
    Column = Written.Text.find(Piece, Column + 1);
  ir::Range Where = Written.Where;
  Place Made(Where);
  bool IsAsWritten = Where.EndLine == Where.Begin.Line &&
                     Where.EndColumn - Where.Begin.Column == Written.Text.size();
  Made.IsEditable =
      Written.IsEditable && IsAsWritten && Written.Text.count(Piece) == Literal.Text.count(Piece);
  Made.Where.Begin.Column += Made.IsEditable ? Column : 0;
  Made.Where.EndColumn = Made.Where.Begin.Column + Length;
  return Made;
}

report::Span Place::span() const {
  return {Where ? Where.Begin.File->Path.str() : "", Where.Begin.Line, Where.Begin.Column,
          Where.EndLine, Where.EndColumn};
}

Draft &Draft::add(Place At, std::string Message, bool IsEarlier) {
  if (At.Where && !At.Where.Begin.File->Path.empty())
    Made.Notes.insert(IsEarlier ? Made.Notes.begin() + static_cast<ptrdiff_t>(EarlierNotes++)
                                : Made.Notes.end(),
                      {At.span(), std::move(Message)});
  return *this;
}

Draft &Draft::about(const Object *Of, StringRef Detail) {
  Subject = Culprit = Of;
  if (!Of || (Of->Kind == Object::Foreign && !Of->Family) ||
      (Of->Kind == Object::Local && Of->Name.empty()))
    return *this;
  if (const Routine *Maker = Of->Origin ? Of->Origin.In->Running->callee(*Of->Origin.At) : nullptr;
      Maker && Maker->Entry && Maker->Entry->IsUsers)
    unobservable("the probe does not know what your own allocator gives out");
  StringRef Verb = !Of->Family ? "declared" : Of->isHandle() ? "created" : "allocated";
  return earlier(Of->Origin ? Place(Of->Origin) : Place(Of->Declared), "{0} is {1} here{2}",
                 nameOf(*Of), Verb, Detail);
}

Draft &Draft::oneFor(std::string Key, std::string Text) {
  Made.Group = std::move(Key);
  Made.AsRepeat = std::move(Text);
  return *this;
}

Draft &Draft::fix(bool IsSafe, std::string Description, Place Replaced, std::string Replacement) {
  if (Replaced.IsEditable)
    Made.Fixes.push_back(
        {std::move(Description), {{Replaced.span(), std::move(Replacement)}}, IsSafe});
  return *this;
}

Draft &Draft::insert(bool IsSafe, std::string Description, ir::Location At, std::string Inserted) {
  if (At && !At.File->Path.empty())
    Made.Fixes.push_back(
        {std::move(Description), {{Place(At).span(), std::move(Inserted)}}, IsSafe});
  return *this;
}

Draft &Draft::assuming(const ir::Range &Code) {
  for (report::Fix &Offered : Made.Fixes)
    Offered.Assumes.Code.push_back(Place(Code).span());
  return *this;
}

Draft &Draft::wrap(bool IsSafe, const ir::Instruction &Call, StringRef Macro) {
  const ir::Range &Where = Call.Site->Where;
  ir::Location End{Where.Begin.File, Where.EndLine, Where.EndColumn};
  if (Call.Site->IsEditable)
    Made.Fixes.push_back(
        {"wrap the call in " + Macro.str(),
         {{Place(Where.Begin).span(), Macro.str() + "("}, {Place(End).span(), ")"}},
         IsSafe,
         Macro.str()});
  return *this;
}

Draft &Draft::showsAt(const ir::Instruction &Call, StringRef Api) {
  ir::Range Lines = Place(Call).Where;
  if (Call.Site && !Call.Site->Macros.empty() && Call.Site->Macros.front().Where)
    Lines = Call.Site->Macros.front().Where;
  if (Lines)
    Made.Call = {Api.str(), Lines.Begin.File->Path.str(), Lines.Begin.Line,
                 std::max(Lines.Begin.Line, Lines.EndLine)};
  return *this;
}

Draft &Draft::showsAt(Site Call) {
  const Routine *Callee = Call.In->Running->callee(*Call.At);
  StringRef Api = Call.At->Code == ir::Opcode::Launch ? "cudaLaunchKernel"
                  : Callee                            ? api::unversioned(Callee->Code.Name)
                                                      : "";
  return Call.inUserCode() && !Api.empty() ? showsAt(*Call.inUserCode().At, Api) : *this;
}

void Draft::afterCalls(report::Note Step) {
  Made.Notes.insert(Made.Notes.begin() + static_cast<ptrdiff_t>(EarlierNotes + CallNotes),
                    std::move(Step));
}

report::Note calledHere(const ir::Function &Callee, report::Span Call) {
  return {std::move(Call),
          quoted(Callee.Name) + (Callee.IsDestructor ? " runs here" : " is called here")};
}

Draft &Reporter::add(report::Severity Level, Place At, std::string Message) {
  Draft &Added = Drafts.emplace_back();
  Added.Around = About.Where;
  Added.Made = {.Where = (At.Where ? At : About.Where).span(),
                .Check = CheckName.str(),
                .Level = Level,
                .Message = std::move(Message)};
  if (About.Call && !About.Api.empty())
    Added.showsAt(*About.Call, About.Api);
  if (Added.Made.Call)
    Added.Made.Call->Parameter = At.Parameter;

  if (About.In)
    Added.Made.Function = About.In->Code.Name;

  Added.Route.push_back(About.Where.span());
  SmallVector<report::Note> Chain;
  for (Site Inner = About.Reached.inUserCode(); Inner;) {
    Site Outer = Inner.In->Caller.inUserCode();
    if (Outer)
      Chain.push_back(
          calledHere(Inner.In->Running->Code, Added.Route.emplace_back(Place(Outer).span())));
    Inner = Outer;
  }
  Added.CallNotes = std::min(Chain.size(), MaxChainNotes);
  append_range(Added.Made.Notes, reverse(ArrayRef(Chain).take_front(Added.CallNotes)));
  return Added;
}

std::string Reporter::callee() const {
  if (!About.Call || !About.Call->Site || About.Call->Code == ir::Opcode::Launch)
    return About.Call && About.Call->Site ? "the launch" : "the code";
  StringRef Written = About.Call->Site->Callee;
  return Written.empty() || Written.starts_with("builtin::")
             ? "the call"
             : quoted(Written.ends_with("_v2") && !About.Call->Site->Macros.empty()
                          ? Written.drop_back(3)
                          : Written);
}

std::string Reporter::text(Term Size) const {
  return (About.Seen && !Size.constant() ? namesAt(*About.Seen) : TermText())(Size);
}

std::string Reporter::valueOf(const Argument &Given) const {
  std::string Value = text(Given.Given.Number);
  std::string Name = Given.Name.empty() ? nameOf(Given) : quoted(Given.Name);
  if (Given.Given.Number.constant())
    return Name + " is " + Value;
  return Name + " is " +
         quoted(Given.Written && (Value == Given.Name || StringRef(Value).contains('?'))
                    ? Given.Written->Text
                    : Value);
}

std::string Reporter::amount(Term Bytes, const ir::Type *Element) const {
  Term Count = Element && Element->Size > 1
                   ? exactQuotient(Bytes, Bytes.pool().constant(Element->Size))
                   : Term();
  const ir::Type *Measured =
      About.Seen && !Count && !Bytes.constant() ? measuredType(*About.Seen, Bytes) : nullptr;
  if (Term Factor = Measured && Measured->Size > 1
                        ? exactQuotient(Bytes, Bytes.pool().constant(Measured->Size))
                        : Term()) {
    std::string Text = text(Factor);
    return formatv(StringRef(Text).contains(' ') ? "({0}) * {1} bytes" : "{0} * {1} bytes", Text,
                   sizeofText(*Measured, languageOf(function())));
  }
  if (!Count)
    return text(Bytes) + (Bytes.is(1) ? " byte" : " bytes");
  bool IsWord = Element->Name == "float" || Element->Name == "double" || Element->Name == "int";
  return text(Count) + " " + (IsWord ? Element->Name.str() : "element") + (Count.is(1) ? "" : "s");
}

std::optional<std::string> Reporter::spelling(Term Size) const {
  auto IsIt = [&](const Argument &Each) {
    return Each.Written && Each.Given.Number == Size && About.Seen->Entry &&
           Each.Position < About.Seen->Entry->Params.size() &&
           About.Seen->Entry->Params[Each.Position].IsDimension;
  };
  // With two that have the value here, either may be the wrong one for another caller.
  auto Found = make_filter_range(About.Seen->Arguments, IsIt);
  if (!Found.empty() && all_of(Found, [&](const Argument &Each) {
        return Each.Written->Text == Found.begin()->Written->Text;
      }))
    return Found.begin()->Written->Text.str();
  return Size.constant() ? std::optional(toString(Size->Constant)) : std::nullopt;
}

} // namespace cudalint::lint
