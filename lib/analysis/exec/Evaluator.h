// Works out the API table's expressions for one call.
#pragma once

#include "analysis/Operation.h"
#include "analysis/state/Memory.h"

namespace cudalint::analysis {

/// A value with no Number is one that cannot be told.
class Evaluator {
public:
  Evaluator(Memory &Mem, const api::Table &Api, State &In, std::deque<Argument> &Arguments)
      : Mem(Mem), Api(Api), In(In), Arguments(Arguments) {}

  Value operator()(const api::Expression &Code);
  Term term(const api::Expression &Code) { return (*this)(Code).Number; }
  /// Whether a `when` holds; an absent one does.
  std::optional<bool> holds(const api::Expression &Condition);
  /// The argument that an expression's value mainly comes from, or null.
  const Argument *source(const api::Expression &Code);
  /// Where the handle's field that an expression reads was set.
  Site whereSet(const api::Expression &Code);
  Extent extent(const api::Operand &Described);

  /// The offset at which a handle keeps a field.
  static int64_t fieldOffset(int64_t Field) { return -8 * (Field + 1); }
  /// The type that a handle's fields are stored as.
  static const ir::Type &fieldType();

  /// What `result` stands for.
  Value Result;

private:
  const Cell *field(const api::Expression &Code);
  const api::DataType *dataType(const api::Expression &Code);
  Value load(const api::Expression &Code);
  Value binary(const api::Expression &Code);

  Memory &Mem;
  const api::Table &Api;
  State &In;
  std::deque<Argument> &Arguments;
};

} // namespace cudalint::analysis
