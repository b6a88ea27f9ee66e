// The algorithms of the standard library and of Thrust, as the ranges that they read and write.
#include "frontend/clang/models/Model.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

enum class ResultKind : uint8_t {
  Unknown,
  /// The end of the last range.
  End,
  /// Somewhere in the first range.
  InFirst,
  /// Somewhere in the last range.
  InLast,
};

struct Algorithm {
  /// In `std` and in `thrust`, separated by `|`.
  llvm::StringLiteral Names;
  /// A letter for each parameter after the policy. Those left over are values and functors.
  ///
  /// - `R`, `W`, `M`: a range that is read, written or modified, followed by `.` for its end or by
  ///   `n` for its length
  /// - `r`, `w`, `m`: a range as long as the first
  /// - `i`, `o`: a range that is read or written for an unknown length
  /// - `c`: a range that becomes a copy of the first
  /// - `_`: a value or a functor
  llvm::StringLiteral Roles;
  ResultKind Returns = ResultKind::Unknown;
};

/// The first entry applies whose name matches and whose roles do not outnumber the parameters.
constexpr Algorithm Algorithms[] = {
    {"copy|uninitialized_copy", "R.c", ResultKind::End},
    {"copy_n|uninitialized_copy_n", "Rnc", ResultKind::End},
    {"fill|uninitialized_fill|iota|sequence|tabulate|generate", "W."},
    {"fill_n|uninitialized_fill_n|generate_n", "Wn", ResultKind::End},
    {"transform", "R.rw_", ResultKind::End},
    {"transform|reverse_copy|replace_copy|partial_sum|adjacent_difference|inclusive_scan|"
     "exclusive_scan|transform_inclusive_scan|transform_exclusive_scan",
     "R.w", ResultKind::End},
    {"inclusive_scan_by_key|exclusive_scan_by_key", "R.rw", ResultKind::End},
    {"accumulate|reduce|count|count_if|all_of|any_of|none_of|is_sorted|minmax_element", "R."},
    {"transform_reduce|equal_range|binary_search", "R."},
    {"inner_product", "R.r"},
    {"equal|mismatch", "R.i"},
    {"min_element|max_element|find|find_if|find_if_not|adjacent_find|is_sorted_until", "R.",
     ResultKind::InFirst},
    {"sort|stable_sort|reverse|shuffle|random_shuffle|replace|for_each", "M."},
    {"for_each_n", "Mn", ResultKind::End},
    {"remove|unique", "M.", ResultKind::InFirst},
    {"sort_by_key|stable_sort_by_key|swap_ranges", "M.m", ResultKind::End},
    {"unique_by_key", "M.m"},
    {"copy_if", "R.ro_", ResultKind::InLast},
    {"copy_if|remove_copy|unique_copy", "R.o", ResultKind::InLast},
    {"gather", "R.iw", ResultKind::End},
    {"scatter", "R.ro"},
    {"reduce_by_key", "R.roo"},
    {"merge|set_union|set_intersection|set_difference", "R.R.o", ResultKind::InLast},
};

bool isPolicy(QualType Type) { return className(Type) == "thrust::detail::execution_policy_base"; }

Side sideOfPolicy(QualType Policy) {
  QualType Derived = templateArgument(Policy, 0);
  if (!StringRef(className(Derived)).starts_with("thrust::"))
    return Side::Unknown;
  return StringRef(fullName(Derived)).contains("cuda_cub::") ? Side::Device : Side::Host;
}

/// Models an algorithm by its effect on whole ranges, without a loop over the elements.
class RangeAlgorithm : public Model {
public:
  RangeAlgorithm(FunctionLowering &Lowering, const Algorithm &Description, bool IsThrust)
      : Model(Lowering), Description(Description), IsThrust(IsThrust),
        FirstParameter(isPolicy(type(0))) {}

  void writeBody() {
    if (mayUseDevice())
      Lowering.call(Helper::MayWait, {});
    for (unsigned Number = FirstParameter; Number < count(); ++Number) {
      char Role = role(Number);
      if (Role == '.' || Role == 'n')
        continue;
      std::optional<Cursor> Begin = cursorOf(type(Number));
      if (Role != '_' && Begin && hasLayout(Begin->Element))
        accessRange(Role, Number, span(Role, Number, *Begin));
      else
        escapeArgument(Number);
    }
    if (FirstRange && !IsCopied && !isPlainData(FirstRange->Element))
      escape(FirstRange->First);
    if (!mayUseDevice() && takesUserFunctor())
      runUnknownCode();
    returnResult();
  }

private:
  char role(unsigned Number) const {
    return Number - FirstParameter < Description.Roles.size()
               ? Description.Roles[Number - FirstParameter]
               : '_';
  }

  bool isUserFunctor(QualType Type) {
    const CXXRecordDecl *Functor = Type->getAsCXXRecordDecl();
    if (!Functor)
      return Type->isFunctionPointerType() || Type->isFunctionType();
    DeclarationName Call = Lowering.Unit.Context.DeclarationNames.getCXXOperatorName(OO_Call);
    return familyOf(Type) == Family::Function ||
           (Lowering.Unit.Sources.isUsers(Functor->getLocation()) &&
            !Functor->lookup(Call).empty());
  }

  bool takesUserFunctor() {
    return llvm::any_of(llvm::seq(FirstParameter, count()),
                        [&](unsigned Number) { return isUserFunctor(type(Number)); });
  }

  bool mayUseDevice() {
    if (FirstParameter > 0 && sideOfPolicy(type(0)) != Side::Host)
      return true;
    return llvm::any_of(llvm::seq(FirstParameter, count()), [&](unsigned Number) {
      std::optional<Cursor> Begin = cursorOf(type(Number));
      bool BeginsRange = llvm::isAlpha(role(Number)) && role(Number) != 'n';
      return BeginsRange && (Begin ? Begin->UsedFrom != Side::Host : IsThrust);
    });
  }

  /// Host code reaches the device through Thrust's iterators, whatever the policy.
  Side sideOf(const Cursor &Begin) {
    return FirstParameter > 0 && Begin.UsedFrom == Side::Host ? sideOfPolicy(type(0))
                                                              : Begin.UsedFrom;
  }

  Operand length(char Role, unsigned Number) {
    if (Role == 'i' || Role == 'o')
      return unknown(Types.Size);
    if (llvm::isLower(Role))
      return Number > FirstParameter ? length(role(FirstParameter), FirstParameter)
                                     : unknown(Types.Size);
    if (role(Number + 1) == 'n')
      return Build.convert(value(Number + 1), Types.Size);
    return cursorOf(type(Number)) && cursorOf(type(Number + 1)) ? range(Number).Count
                                                                : unknown(Types.Size);
  }

  Span span(char Role, unsigned Number, const Cursor &Begin) {
    return {position(Number), length(Role, Number), Begin.Element, sideOf(Begin)};
  }

  void accessRange(char Role, unsigned Number, const Span &Range) {
    LastRange = Range;
    if (Number == FirstParameter)
      FirstRange = Range;
    bool IsPlain = Range.Element.isTriviallyCopyableType(Lowering.Unit.Context);
    if (Role == 'c' && FirstRange && IsPlain) {
      IsCopied = true;
      return copy(Range, *FirstRange);
    }
    // Elements that hold addresses may be copied, permuted or given to a functor.
    if (!isPlainData(Range.Element) && (Number > FirstParameter || Role != 'R'))
      escape(Range.First);
    if (StringRef("RMrmi").contains(Role))
      read(Range);
    if (StringRef("WMwmoc").contains(Role) && !Range.Element.isConstQualified())
      write(Range);
  }

  /// A value, a functor, or an iterator that is not followed.
  void escapeArgument(unsigned Number) {
    Object Argument = object(Number);
    if (role(Number) != '_')
      LastRange.reset();
    if (Argument.IsMovable || Argument.Type.isConstQualified())
      escape(Argument);
    else
      escape(Argument.Address);
  }

  void returnResult() {
    std::optional<Span> ResultRange =
        Description.Returns == ResultKind::InFirst ? FirstRange : LastRange;
    if (Description.Returns == ResultKind::Unknown || !ResultRange ||
        !cursorOf(Lowering.Declaration->getReturnType()))
      return returnUnknown();
    if (Description.Returns != ResultKind::End)
      ResultRange->Count = unknown(Types.Size);
    returnValue(end(*ResultRange));
  }

  const Algorithm &Description;
  bool IsThrust;
  /// The first parameter after the policy.
  unsigned FirstParameter;
  std::optional<Span> FirstRange;
  std::optional<Span> LastRange;
  bool IsCopied = false;
};

/// The standard algorithms that are modelled element by element, so that their functors' effects
/// are seen.
struct Loop : Model {
  using Model::Model;

  Span countedRange() { return {position(0), Build.convert(value(1), Types.Size), element(0)}; }
  QualType element(unsigned Number) { return cursorOf(type(Number))->Element; }
  Object functor() { return {object(count() - 1).Address, type(count() - 1)}; }

  /// `To = functor(Arguments...)`
  void assignResult(const Object &To, ArrayRef<Object> Arguments) {
    QualType Type = To.Type.getUnqualifiedType();
    Object Value = {Lowering.temporary(Type), Type, true};
    Lowering.invoke(functor(), Arguments, Value.Address, Type);
    Lowering.assign(To, Value);
    Lowering.destroy(Value.Address, Type);
  }

  void generate(const Span &Range) {
    forEach(Range, [&](Object Element, Operand) { assignResult(Element, {}); });
    returnValue(end(Range));
  }

  void transform() {
    unsigned Output = count() - 2;
    Span Input = range(0);
    forEach(Input, [&](Object Element, Operand Index) {
      auto ElementAt = [&](unsigned Number) {
        return Object{advance(position(Number), Index, element(Number)), element(Number)};
      };
      if (Output == 2)
        assignResult(ElementAt(Output), {Element});
      else
        assignResult(ElementAt(Output), {Element, ElementAt(2)});
    });
    returnValue(advance(position(Output), Input.Count, element(Output)));
  }

  void visit() {
    forEach(range(0), [&](Object Element, Operand) { Lowering.invoke(functor(), {Element}); });
    if (isAggregate(type(2)))
      Lowering.construct(Lowering.resultAddress(), type(2), {object(2)});
  }
};

constexpr Rule<Loop> LoopRules[] = {
    {"std::for_each", "pp_", [](Loop &L) { L.visit(); }},
    {"std::generate", "pp_", [](Loop &L) { L.generate(L.range(0)); }},
    {"std::generate_n", "pn_", [](Loop &L) { L.generate(L.countedRange()); }},
    {"std::transform", "ppp_|pppp_", [](Loop &L) { L.transform(); }},
};

bool hasOnlyHostCursors(const Signature &Function) {
  return llvm::all_of(Function.Function.parameters(), [](const ParmVarDecl *Param) {
    std::optional<Cursor> Begin = cursorOf(Param->getType());
    return !Begin || Begin->UsedFrom == Side::Host;
  });
}

} // namespace

BodyEmitter modelAlgorithm(const Signature &Function) {
  if (BodyEmitter Emitter = matchRule(LoopRules, Function); Emitter && hasOnlyHostCursors(Function))
    return Emitter;
  StringRef Name = Function.Name;
  bool IsThrust = Name.consume_front("thrust::");
  if (Function.count() == 0 || (!IsThrust && !Name.consume_front("std::")))
    return nullptr;
  unsigned Parameters = Function.count() - isPolicy(Function.parameter(0));
  for (const Algorithm &Entry : Algorithms) {
    if (Parameters < Entry.Roles.size() || !llvm::is_contained(llvm::split(Entry.Names, '|'), Name))
      continue;
    // The standard library's policies, and iterators that call the user's code, are not followed.
    if (!IsThrust && !Function.hasShape("p*"))
      return nullptr;
    return [&Entry, IsThrust](FunctionLowering &Lowering) {
      RangeAlgorithm(Lowering, Entry, IsThrust).writeBody();
    };
  }
  return nullptr;
}

} // namespace cudalint::frontend::models
