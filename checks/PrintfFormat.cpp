// A printf conversion that disagrees with its argument, or that a kernel's printf lacks.
#include "analysis/dataflow/FixSafety.h"
#include "analysis/program/Layout.h"
#include "checks/Check.h"
#include "lint/Wording.h"

using namespace llvm;

namespace cudalint::checks {
namespace {

constexpr unsigned MaxDeviceArguments = 32;

bool isMissingOnDevice(const ir::Conversion &Asked) {
  if (Asked.IsStarWidth || Asked.IsStarPrecision)
    return Asked.IsStarPrecision;
  return Asked.Modifier == "z" || Asked.Modifier == "j" || Asked.Modifier == "t" ||
         Asked.Modifier == "L" || Asked.Letter == 'n';
}

/// Nothing if they agree; else whether the output is wrong whatever the value.
std::optional<bool> mismatch(const ir::Conversion &Asked, const ir::Type &Given) {
  bool IsFloat = Given.Kind == ir::Type::Float;
  if (Given.Kind == ir::Type::Unknown || Given.Size == 0)
    return std::nullopt;
  // A class that wraps one number, as a duration does, happens to be passed as that number.
  if (const ir::Type *Wrapped = Given.Kind == ir::Type::Record ? leafOf(&Given) : nullptr;
      Wrapped && Wrapped->Size == Given.Size && Given.Size == Asked.Size &&
      !mismatch(Asked, *Wrapped))
    return false;
  if (Given.Kind == ir::Type::Record || IsFloat != (Asked.Kind == ir::Conversion::Float))
    return true;
  if (Asked.Kind == ir::Conversion::String && Given.Kind != ir::Type::Pointer &&
      Given.Kind != ir::Type::Array)
    return true;
  uint64_t Promoted = Given.Kind == ir::Type::Array
                          ? sizeof(void *)
                          : std::max<uint64_t>(Given.Size, IsFloat ? sizeof(double) : sizeof(int));
  return Promoted == Asked.Size ? std::nullopt : std::optional(IsFloat);
}

std::string wanted(const ir::Conversion &Asked) {
  switch (Asked.Kind) {
  case ir::Conversion::Integer:
    return formatv("an integer of {0} bytes", Asked.Size);
  case ir::Conversion::Float:
    return Asked.Size == sizeof(double) ? "a double" : "a long double";
  default:
    return Asked.Kind == ir::Conversion::String ? "a string" : "a pointer";
  }
}

const ir::Type &typeOf(const FormatCall::Printed &Given) {
  return Given.Written && Given.Written->Written ? *Given.Written->Written : *Given.Ty;
}

/// The length modifier and letter that suit an argument; empty if none does.
std::string suitable(const ir::Conversion &Asked, const ir::Type &Given, bool IsOnDevice) {
  if (Given.Kind == ir::Type::Float)
    return formatv("{0}{1}", Given.Size > sizeof(double) ? "L" : "",
                   Asked.Kind == ir::Conversion::Float ? Asked.Letter : 'f');
  // A `char *` may lead to device memory, or to bytes with no end, so it is never taken for text.
  if (Given.Kind == ir::Type::Pointer && !Given.IsIntegerAddress)
    return "p";
  if (Given.Canonical == "char" && Asked.Kind == ir::Conversion::String)
    return "c";
  if (!Given.isScalar())
    return "";
  char Letter = StringRef("xXo").contains(Asked.Letter) ? Asked.Letter : Given.IsSigned ? 'd' : 'u';
  StringRef Modifier = Given.Size < sizeof(int64_t)                                       ? ""
                       : Given.Name.ends_with("size_t") && !IsOnDevice                    ? "z"
                       : Given.Canonical.ends_with("long long") || Given.IsIntegerAddress ? "ll"
                                                                                          : "l";
  return Modifier.str() + Letter;
}

bool isWrong(const FormatCall &Call, const ir::Conversion &Asked) {
  return Asked.Position >= Call.Arguments.size() ||
         mismatch(Asked, *Call.Arguments[Asked.Position].Ty);
}

/// With too many or too few arguments, or two that would suit each other's conversions, it is
/// their order that is wrong.
bool mayBeMisplaced(const FormatCall &Call, const ir::Conversion &Asked) {
  ArrayRef<ir::Conversion> All = Call.Format->Conversions;
  const ir::Type &Given = *Call.Arguments[Asked.Position].Ty;
  return All.size() != Call.Arguments.size() || any_of(All, [&](const ir::Conversion &Other) {
           return Other.Kind != Asked.Kind && isWrong(Call, Other) && !mismatch(Other, Given);
         });
}

/// Whether the new ending prints the same digits wherever the old one printed the right ones.
bool changesOnlyWidth(const ir::Conversion &Asked, const ir::Type &Given) {
  if (Given.Kind == ir::Type::Float)
    return Asked.Kind == ir::Conversion::Float;
  bool Truncates = Asked.Modifier.starts_with("h");
  return Given.Kind == ir::Type::Integer && StringRef("diuxXo").contains(Asked.Letter) &&
         !Truncates;
}

void offer(Draft &Made, const FormatCall &Call, const ir::Conversion &Asked, const Routine &In) {
  const ir::Type &Given = typeOf(Call.Arguments[Asked.Position]);
  std::string Ending = suitable(Asked, Given, Call.IsOnDevice);
  if (Ending.empty() || Asked.IsStarWidth || Asked.IsStarPrecision || mayBeMisplaced(Call, Asked))
    return;
  StringRef Old = Call.Format->Text.substr(Asked.Offset, Asked.Length);
  StringRef Start = Old.drop_back(Asked.Modifier.size() + 1);
  bool IsSameKind = changesOnlyWidth(Asked, Given);
  // A precision means another thing to each kind: `%.2d` prints 5 as 05.
  std::string New = (IsSameKind ? Start : Start.split('.').first).str() + Ending;
  Made.note(Call.FormatWritten->Where, "use {0}", quoted(New));
  // Another instance of a template prints another type.
  Made.fix(IsSameKind && !In.Code.IsTemplate, "use " + New,
           Place::inLiteral(*Call.FormatWritten, *Call.Format, Asked.Offset, Asked.Length), New)
      .assuming(extentOf(In.Code));
}

struct PrintfFormat : Check {
  void onFormat(const FormatCall &Call, Reporter &Report) const override {
    ArrayRef<ir::Conversion> Conversions = Call.Format->Conversions;
    // After a conversion that we do not know, the arguments may be counted wrongly.
    for (const ir::Conversion &Each : Conversions.take_until(
             [](const ir::Conversion &Next) { return Next.Kind == ir::Conversion::Invalid; })) {
      std::string Text = quoted(Call.Format->Text.substr(Each.Offset, Each.Length));
      if (Each.Position >= Call.Arguments.size()) {
        Report.error(Call.FormatWritten->Where,
                     "{0} has no argument, so it prints whatever happens to be there", Text);
        return;
      }
      const FormatCall::Printed &Given = Call.Arguments[Each.Position];
      // The compiler takes a misread `typedef handle (*f)()` to declare `handle`, as a function.
      if (typeOf(Given).Kind == ir::Type::Function && Report.function().Code.HasErrors)
        continue;
      Place At = Given.Written ? Place(Given.Written->Where) : Place();
      if (Call.IsOnDevice && isMissingOnDevice(Each))
        offer(
            Report.error(At, "printf in device code has no {0}, and prints it as it stands", Text),
            Call, Each, Report.function());
      else if (Call.IsOnDevice && Each.Position == MaxDeviceArguments)
        Report.error(At, "printf in device code drops the arguments after the {0}nd",
                     MaxDeviceArguments);
      else if (std::optional<bool> IsGarbage = mismatch(Each, *Given.Ty))
        offer(Report.errorIf(*IsGarbage || Call.IsOnDevice, At,
                             "{0} takes {1}, but {2} has type {3}", Text, wanted(Each),
                             Given.Written && !Given.Written->Text.empty()
                                 ? quoted(Given.Written->Text)
                                 : "its argument",
                             quoted(typeOf(Given).Name)),
              Call, Each, Report.function());
    }
  }
};

} // namespace

DEFINE_CHECK(PrintfFormat)

} // namespace cudalint::checks
