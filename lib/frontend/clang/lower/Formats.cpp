// Parses a string as a printf format, to find the arguments that it expects.
#include "frontend/clang/lower/Formats.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/FormatString.h"

using namespace clang;
using analyze_format_string::ConversionSpecifier;
using analyze_format_string::OptionalAmount;
using analyze_printf::PrintfSpecifier;

namespace cudalint::frontend {
namespace {

class ConversionCollector : public analyze_format_string::FormatStringHandler {
public:
  ConversionCollector(StringRef Format, ASTContext &Context) : Format(Format), Context(Context) {}

  std::vector<ir::Conversion> Conversions;

  bool HandlePrintfSpecifier(const PrintfSpecifier &Specifier, const char *Start, unsigned Length,
                             const TargetInfo &) override {
    addStar(Specifier.getFieldWidth(), Start, Length, &ir::Conversion::IsStarWidth);
    addStar(Specifier.getPrecision(), Start, Length, &ir::Conversion::IsStarPrecision);
    if (Specifier.consumesDataArgument())
      classify(Specifier, add(Specifier, Start, Length));
    return true;
  }

  /// What follows an invalid conversion cannot be matched with its argument.
  bool HandleInvalidPrintfConversionSpecifier(const PrintfSpecifier &Specifier, const char *Start,
                                              unsigned Length) override {
    uint32_t Position = Conversions.empty() ? 0 : Conversions.back().Position + 1;
    add(Specifier, Start, Length).Position = Position;
    return false;
  }

private:
  ir::Conversion &add(uint32_t Position, const char *Start, unsigned Length) {
    return Conversions.emplace_back(
        ir::Conversion{.Position = Position,
                       .Offset = static_cast<uint32_t>(Start - Format.data()),
                       .Length = Length,
                       .Letter = Start[Length - 1]});
  }

  ir::Conversion &add(const PrintfSpecifier &Specifier, const char *Start, unsigned Length) {
    ir::Conversion &Conversion = add(Specifier.getArgIndex(), Start, Length);
    if (const char *Modifier = Specifier.getLengthModifier().getStart())
      Conversion.Modifier = StringRef(Modifier, Specifier.getLengthModifier().getLength());
    return Conversion;
  }

  /// A `*` for a width or a precision consumes an `int` argument of its own.
  void addStar(const OptionalAmount &Amount, const char *Start, unsigned Length,
               bool ir::Conversion::*Role) {
    if (!Amount.hasDataArgument())
      return;
    ir::Conversion &Conversion = add(Amount.getArgIndex(), Start, Length);
    Conversion.Kind = ir::Conversion::Integer;
    Conversion.Size = promotedSize(Context.IntTy);
    Conversion.*Role = true;
  }

  uint8_t promotedSize(QualType Type) const {
    return static_cast<uint8_t>(
        std::max(Context.getTypeSizeInChars(Type), Context.getTypeSizeInChars(Context.IntTy))
            .getQuantity());
  }

  void classify(const PrintfSpecifier &Specifier, ir::Conversion &Conversion) const {
    analyze_format_string::ArgType Expected =
        Specifier.getArgType(Context, /*IsObjCLiteral=*/false);
    if (!Expected.isValid())
      return;
    const ConversionSpecifier &Letter = Specifier.getConversionSpecifier();
    if (StringRef("sSpn").contains(Conversion.Letter)) {
      Conversion.Kind = Conversion.Letter == 's' ? ir::Conversion::String : ir::Conversion::Pointer;
      Conversion.Size = promotedSize(Context.VoidPtrTy);
    } else if (StringRef("cC").contains(Conversion.Letter)) {
      Conversion.Kind = ir::Conversion::Integer;
      Conversion.Size = promotedSize(Context.IntTy);
    } else if (Letter.isAnyIntArg() || Letter.isDoubleArg()) {
      QualType Type = Expected.getRepresentativeType(Context);
      if (Type.isNull())
        return;
      Conversion.Kind = Letter.isDoubleArg() ? ir::Conversion::Float : ir::Conversion::Integer;
      Conversion.Size = promotedSize(Type);
    }
  }

  StringRef Format;
  ASTContext &Context;
};

} // namespace

std::vector<ir::Conversion> parseFormat(StringRef Format, ASTContext &Context) {
  if (!Format.contains('%'))
    return {};
  ConversionCollector Handler(Format, Context);
  analyze_format_string::ParsePrintfString(Handler, Format.begin(), Format.end(),
                                           Context.getLangOpts(), Context.getTargetInfo(),
                                           /*isFreeBSDKPrintf=*/false);
  return std::move(Handler.Conversions);
}

} // namespace cudalint::frontend
