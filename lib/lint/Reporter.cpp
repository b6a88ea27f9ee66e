#include "lint/Reporter.h"

#include "analysis/queries/VariableNames.h"
#include "lint/Wording.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace cudalint::lint {

/// Of a longer chain of calls, only the innermost get a note.
constexpr size_t MaxChainNotes = 6;

Place::Place(const Argument &Arg)
    : Where(Arg.Syntax ? Arg.Syntax->Where : ir::Range()), Parameter(Arg.Position),
      IsEditable(Arg.Syntax && Arg.Syntax->IsEditable) {}

Place::Place(const Use &Operand) : Place(Operand.Source) {}

Place Place::calleeOf(const ir::Instruction &Call) {
  Place Name(Call.Site->Arguments[0].Where);
  Name.IsEditable = Call.Site->IsEditable && Name.Where;
  return Name;
}

Place Place::inLiteral(const ir::Argument &Written, const ir::String &Literal, uint32_t Offset,
                       uint32_t Length) {
  // Escapes move the characters, so the piece is found by how many like it come before.
  StringRef Piece = Literal.Text.substr(Offset, Length);
  size_t Column = Written.Text.find(Piece);
  for (size_t Before = Literal.Text.take_front(Offset).count(Piece); Before > 0; --Before)
    Column = Written.Text.find(Piece, Column + 1);
  ir::Range Where = Written.Where;
  Place Substring(Where);
  bool IsAsWritten = Where.EndLine == Where.Begin.Line &&
                     Where.EndColumn - Where.Begin.Column == Written.Text.size();
  Substring.IsEditable =
      Written.IsEditable && IsAsWritten && Written.Text.count(Piece) == Literal.Text.count(Piece);
  Substring.Where.Begin.Column += Substring.IsEditable ? Column : 0;
  Substring.Where.EndColumn = Substring.Where.Begin.Column + Length;
  return Substring;
}

report::Span Place::span() const {
  return {Where ? Where.Begin.File->Path.str() : "", Where.Begin.Line, Where.Begin.Column,
          Where.EndLine, Where.EndColumn};
}

Draft &Draft::add(Place Location, std::string Message, bool IsEarlier) {
  if (Location.Where && !Location.Where.Begin.File->Path.empty())
    Result.Notes.insert(IsEarlier ? Result.Notes.begin() + static_cast<ptrdiff_t>(EarlierNotes++)
                                  : Result.Notes.end(),
                        {Location.span(), std::move(Message)});
  return *this;
}

Draft &Draft::about(const Object *Obj, StringRef Detail) {
  Subject = Culprit = Obj;
  if (!Obj || (Obj->Kind == Object::Foreign && !Obj->Origin) ||
      (Obj->Kind == Object::Local && Obj->Name.empty()))
    return *this;
  if (const Routine *Allocator =
          Obj->Origin ? Obj->Origin.Frame->Running->callee(*Obj->Origin.Step) : nullptr;
      Allocator && Allocator->Entry && Allocator->Entry->IsUserSupplied)
    unobservable("the probe does not know what your own allocator gives out");
  StringRef Verb = !Obj->Origin ? "declared" : Obj->isHandle() ? "created" : "allocated";
  return earlier(Obj->Origin ? Place(Obj->Origin) : Place(Obj->Declared), "{0} is {1} here{2}",
                 nameOf(*Obj), Verb, Detail);
}

Draft &Draft::groupBy(std::string Key, std::string Text, std::string Subject) {
  Result.RepeatSubject = std::move(Subject);
  Result.Group = std::move(Key);
  Result.RepeatNote = std::move(Text);
  return *this;
}

Draft &Draft::fix(bool IsSafe, std::string Description, Place Replaced, std::string Replacement) {
  if (Replaced.IsEditable)
    Result.Fixes.push_back(
        {std::move(Description), {{Replaced.span(), std::move(Replacement)}}, IsSafe});
  return *this;
}

Draft &Draft::insert(bool IsSafe, std::string Description, ir::Location Location,
                     std::string Inserted) {
  if (Location && !Location.File->Path.empty())
    Result.Fixes.push_back(
        {std::move(Description), {{Place(Location).span(), std::move(Inserted)}}, IsSafe});
  return *this;
}

Draft &Draft::assuming(const ir::Range &Code) {
  for (report::Fix &Fix : Result.Fixes)
    Fix.Assumes.Code.push_back(Place(Code).span());
  return *this;
}

Draft &Draft::wrap(bool IsSafe, const ir::Instruction &Call, StringRef Macro) {
  const ir::Range &Where = Call.Site->Where;
  ir::Location End{Where.Begin.File, Where.EndLine, Where.EndColumn};
  if (Call.Site->IsEditable)
    Result.Fixes.push_back(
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
    Result.Call = {Api.str(), Lines.Begin.File->Path.str(), Lines.Begin.Line,
                   std::max(Lines.Begin.Line, Lines.EndLine)};
  return *this;
}

Draft &Draft::showsAt(Site Call) {
  const Routine *Callee = Call.Frame->Running->callee(*Call.Step);
  StringRef Api = Call.Step->Code == ir::Opcode::Launch ? "cudaLaunchKernel"
                  : Callee                              ? api::unversioned(Callee->Code.Name)
                                                        : "";
  return Call.inUserCode() && !Api.empty() ? showsAt(*Call.inUserCode().Step, Api) : *this;
}

void Draft::afterCalls(report::Note Step) {
  Result.Notes.insert(Result.Notes.begin() + static_cast<ptrdiff_t>(EarlierNotes + CallNotes),
                      std::move(Step));
}

report::Note calledHere(const ir::Function &Callee, report::Span Call) {
  return {std::move(Call),
          quoted(Callee.Name) + (Callee.IsDestructor ? " runs here" : " is called here")};
}

Draft &Reporter::add(report::Severity Level, Place Location, std::string Message) {
  Draft &Added = Drafts.emplace_back();
  Added.EventPlace = About.Where;
  Added.Result = {.Where = (Location.Where ? Location : About.Where).span(),
                  .Check = CheckName.str(),
                  .Level = Level,
                  .Message = std::move(Message)};
  if (About.Call && !About.Api.empty())
    Added.showsAt(*About.Call, About.Api);
  if (Added.Result.Call)
    Added.Result.Call->Parameter = Location.Parameter;

  if (About.In)
    Added.Result.Function = About.In->Code.Name;

  Added.CallChain.push_back(About.Where.span());
  SmallVector<report::Note> Chain;
  for (Site Inner = About.Reached.inUserCode(); Inner;) {
    Site Outer = Inner.Frame->Caller.inUserCode();
    if (Outer)
      Chain.push_back(calledHere(Inner.Frame->Running->Code,
                                 Added.CallChain.emplace_back(Place(Outer).span())));
    Inner = Outer;
  }
  Added.CallNotes = std::min(Chain.size(), MaxChainNotes);
  append_range(Added.Result.Notes, reverse(ArrayRef(Chain).take_front(Added.CallNotes)));
  return Added;
}

std::string Reporter::callee() const {
  if (!About.Call || !About.Call->Site || About.Call->Code == ir::Opcode::Launch)
    return About.Call && About.Call->Site ? "the launch" : "the code";
  StringRef Written = About.Call->Site->Callee;
  return Written.empty() ? "the call"
                         : quoted(Written.ends_with("_v2") && !About.Call->Site->Macros.empty()
                                      ? Written.drop_back(3)
                                      : Written);
}

std::string Reporter::text(Term Size) const {
  return (About.Op && !Size.constant() ? namesAt(*About.Op) : TermText())(Size);
}

std::string Reporter::valueOf(const Argument &Arg) const {
  std::string Value = text(Arg.Actual.Number);
  std::string Name = Arg.Name.empty() ? nameOf(Arg) : quoted(Arg.Name);
  if (Arg.Actual.Number.constant())
    return Name + " is " + Value;
  return Name + " is " +
         quoted(Arg.Syntax && (Value == Arg.Name || StringRef(Value).contains('?'))
                    ? Arg.Syntax->Text
                    : Value);
}

std::string Reporter::amount(Term Bytes, const ir::Type *Element) const {
  Term Count = Element && Element->Size > 1
                   ? exactQuotient(Bytes, Bytes.pool().constant(Element->Size))
                   : Term();
  const ir::Type *Measured =
      About.Op && !Count && !Bytes.constant() ? measuredType(*About.Op, Bytes) : nullptr;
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
  auto IsMatchingDimension = [&](const Argument &Arg) {
    return Arg.Syntax && Arg.Actual.Number == Size && About.Op->Entry &&
           Arg.Position < About.Op->Entry->Params.size() &&
           About.Op->Entry->Params[Arg.Position].IsDimension;
  };
  // If two different arguments have the value here, either may be wrong for another caller.
  auto Matches = make_filter_range(About.Op->Arguments, IsMatchingDimension);
  if (!Matches.empty() && all_of(Matches, [&](const Argument &Other) {
        return Other.Syntax->Text == Matches.begin()->Syntax->Text;
      }))
    return Matches.begin()->Syntax->Text.str();
  return Size.constant() ? std::optional(toString(Size->Constant)) : std::nullopt;
}

} // namespace cudalint::lint
