// The algorithms of the standard library and of Thrust, as the ranges that they read and write.
#include "frontend/clang/models/Model.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cudalint::frontend::models {
namespace {

enum class Result : uint8_t {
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
  Result Gives = Result::Unknown;
};

/// The first that has no more roles than the function has parameters applies.
constexpr Algorithm Algorithms[] = {
    {"copy|uninitialized_copy", "R.c", Result::End},
    {"copy_n|uninitialized_copy_n", "Rnc", Result::End},
    {"fill|uninitialized_fill|iota|sequence|tabulate|generate", "W."},
    {"fill_n|uninitialized_fill_n|generate_n", "Wn", Result::End},
    {"transform", "R.rw_", Result::End},
    {"transform|reverse_copy|replace_copy|partial_sum|adjacent_difference|inclusive_scan|"
     "exclusive_scan|transform_inclusive_scan|transform_exclusive_scan",
     "R.w", Result::End},
    {"inclusive_scan_by_key|exclusive_scan_by_key", "R.rw", Result::End},
    {"accumulate|reduce|count|count_if|all_of|any_of|none_of|is_sorted|minmax_element", "R."},
    {"transform_reduce|equal_range|binary_search", "R."},
    {"inner_product", "R.r"},
    {"equal|mismatch", "R.i"},
    {"min_element|max_element|find|find_if|find_if_not|adjacent_find|is_sorted_until", "R.",
     Result::InFirst},
    {"sort|stable_sort|reverse|shuffle|random_shuffle|replace|for_each", "M."},
    {"for_each_n", "Mn", Result::End},
    {"remove|unique", "M.", Result::InFirst},
    {"sort_by_key|stable_sort_by_key|swap_ranges", "M.m", Result::End},
    {"unique_by_key", "M.m"},
    {"copy_if", "R.ro_", Result::InLast},
    {"copy_if|remove_copy|unique_copy", "R.o", Result::InLast},
    {"gather", "R.iw", Result::End},
    {"scatter", "R.ro"},
    {"reduce_by_key", "R.roo"},
    {"merge|set_union|set_intersection|set_difference", "R.R.o", Result::InLast},
};

bool isPolicy(QualType Type) { return className(Type) == "thrust::detail::execution_policy_base"; }

Side sideOfPolicy(QualType Policy) {
  QualType Derived = templateArgument(Policy, 0);
  if (!StringRef(className(Derived)).starts_with("thrust::"))
    return Side::Unknown;
  return StringRef(fullName(Derived)).contains("cuda_cub::") ? Side::Device : Side::Host;
}

class Ranges : public Model {
public:
  Ranges(FunctionLowering &Code, const Algorithm &Described, bool IsThrust)
      : Model(Code), Described(Described), IsThrust(IsThrust), Start(isPolicy(type(0))) {}

  void writeBody() {
    if (mayUseDevice())
      Code.call(Helper::MayWait, {});
    for (unsigned Number = Start; Number < count(); ++Number) {
      char Role = role(Number);
      if (Role == '.' || Role == 'n')
        continue;
      std::optional<Cursor> Begin = cursorOf(type(Number));
      if (Role != '_' && Begin && hasLayout(Begin->Element))
        use(Role, Number, span(Role, Number, *Begin));
      else
        leaveUnknown(Number);
    }
    if (First && !IsCopied && !isData(First->Element))
      escape(First->First);
    if (!mayUseDevice() && llvm::any_of(llvm::seq(Start, count()), [&](unsigned Number) {
          return isUsersFunctor(type(Number));
        }))
      runUnknownCode();
    giveResult();
  }

private:
  char role(unsigned Number) const {
    return Number - Start < Described.Roles.size() ? Described.Roles[Number - Start] : '_';
  }

  bool isUsersFunctor(QualType Type) {
    const CXXRecordDecl *Functor = Type->getAsCXXRecordDecl();
    if (!Functor)
      return Type->isFunctionPointerType() || Type->isFunctionType();
    DeclarationName Call = Code.Unit.Context.DeclarationNames.getCXXOperatorName(OO_Call);
    return familyOf(Type) == Family::Function ||
           (Code.Unit.Sources.isUsers(Functor->getLocation()) && !Functor->lookup(Call).empty());
  }

  bool mayUseDevice() {
    if (Start > 0 && sideOfPolicy(type(0)) != Side::Host)
      return true;
    return llvm::any_of(llvm::seq(Start, count()), [&](unsigned Number) {
      std::optional<Cursor> Begin = cursorOf(type(Number));
      return llvm::isAlpha(role(Number)) && role(Number) != 'n' &&
             (Begin ? Begin->UsedFrom != Side::Host : IsThrust);
    });
  }

  /// Host code reaches the device through Thrust's iterators, whatever the policy.
  Side sideOf(const Cursor &Begin) {
    return Start > 0 && Begin.UsedFrom == Side::Host ? sideOfPolicy(type(0)) : Begin.UsedFrom;
  }

  Operand length(char Role, unsigned Number) {
    if (Role == 'i' || Role == 'o')
      return unknown(Types.Size);
    if (llvm::isLower(Role))
      return Number > Start ? length(role(Start), Start) : unknown(Types.Size);
    if (role(Number + 1) == 'n')
      return Build.convert(value(Number + 1), Types.Size);
    return cursorOf(type(Number)) && cursorOf(type(Number + 1)) ? range(Number).Count
                                                                : unknown(Types.Size);
  }

  Span span(char Role, unsigned Number, const Cursor &Begin) {
    return {position(Number), length(Role, Number), Begin.Element, sideOf(Begin)};
  }

  void use(char Role, unsigned Number, const Span &Range) {
    Last = Range;
    if (Number == Start)
      First = Range;
    bool IsPlain = Range.Element.isTriviallyCopyableType(Code.Unit.Context);
    if (Role == 'c' && First && IsPlain) {
      IsCopied = true;
      return copy(Range, *First);
    }
    // Elements that hold addresses may be copied, permuted or given to a functor.
    if (!isData(Range.Element) && (Number > Start || Role != 'R'))
      escape(Range.First);
    if (StringRef("RMrmi").contains(Role))
      read(Range);
    if (StringRef("WMwmoc").contains(Role) && !Range.Element.isConstQualified())
      write(Range);
  }

  /// A value, a functor, or an iterator that is not followed.
  void leaveUnknown(unsigned Number) {
    Object Given = object(Number);
    if (role(Number) != '_')
      Last.reset();
    if (Given.IsMovable || Given.Type.isConstQualified())
      escape(Given);
    else
      escape(Given.Address);
  }

  void giveResult() {
    std::optional<Span> Within = Described.Gives == Result::InFirst ? First : Last;
    if (Described.Gives == Result::Unknown || !Within || !cursorOf(Code.Declared->getReturnType()))
      return giveUnknown();
    if (Described.Gives != Result::End)
      Within->Count = unknown(Types.Size);
    give(end(*Within));
  }

  const Algorithm &Described;
  bool IsThrust;
  /// The first parameter after the policy.
  unsigned Start;
  std::optional<Span> First;
  std::optional<Span> Last;
  bool IsCopied = false;
};

/// The standard algorithms that are run element by element, for what their functors do.
struct Loop : Model {
  using Model::Model;

  Span counted() { return {position(0), Build.convert(value(1), Types.Size), element(0)}; }
  QualType element(unsigned Number) { return cursorOf(type(Number))->Element; }
  Object functor() { return {object(count() - 1).Address, type(count() - 1)}; }

  /// `To = functor(Arguments...)`
  void assignResult(const Object &To, ArrayRef<Object> Arguments) {
    QualType Type = To.Type.getUnqualifiedType();
    Object Made = {Code.temporary(Type), Type, true};
    Code.invoke(functor(), Arguments, Made.Address, Type);
    Code.assign(To, Made);
    Code.destroy(Made.Address, Type);
  }

  void generate(const Span &Range) {
    forEach(Range, [&](Object Each, Operand) { assignResult(Each, {}); });
    give(end(Range));
  }

  void transform() {
    unsigned Output = count() - 2;
    Span Input = range(0);
    forEach(Input, [&](Object Each, Operand Index) {
      auto At = [&](unsigned Number) {
        return Object{advance(position(Number), Index, element(Number)), element(Number)};
      };
      if (Output == 2)
        assignResult(At(Output), {Each});
      else
        assignResult(At(Output), {Each, At(2)});
    });
    give(advance(position(Output), Input.Count, element(Output)));
  }

  void visit() {
    forEach(range(0), [&](Object Each, Operand) { Code.invoke(functor(), {Each}); });
    if (isAggregate(type(2)))
      Code.construct(Code.resultAddress(), type(2), {object(2)});
  }
};

constexpr Rule<Loop> LoopRules[] = {
    {"std::for_each", "pp_", [](Loop &L) { L.visit(); }},
    {"std::generate", "pp_", [](Loop &L) { L.generate(L.range(0)); }},
    {"std::generate_n", "pn_", [](Loop &L) { L.generate(L.counted()); }},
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
  if (BodyEmitter Found = choose(LoopRules, Function); Found && hasOnlyHostCursors(Function))
    return Found;
  StringRef Name = Function.Name;
  bool IsThrust = Name.consume_front("thrust::");
  if (Function.count() == 0 || (!IsThrust && !Name.consume_front("std::")))
    return nullptr;
  unsigned Parameters = Function.count() - isPolicy(Function.parameter(0));
  for (const Algorithm &Each : Algorithms) {
    if (Parameters < Each.Roles.size() || !llvm::is_contained(llvm::split(Each.Names, '|'), Name))
      continue;
    // The standard library's policies, and iterators that call the user's code, are not followed.
    if (!IsThrust && !Function.hasShape("p*"))
      return nullptr;
    return [&Each, IsThrust](FunctionLowering &Code) { Ranges(Code, Each, IsThrust).writeBody(); };
  }
  return nullptr;
}

} // namespace cudalint::frontend::models
