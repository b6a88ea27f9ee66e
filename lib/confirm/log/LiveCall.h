// A recorded call, read through its entry in the API table.
#pragma once

#include "api/Table.h"
#include "confirm/log/Ledger.h"

namespace cudalint::confirm {

/// Nothing where the log does not tell.
using Number = std::optional<int64_t>;

/// Memory that a call was given and uses.
struct LiveOperand {
  const api::Operand &Rule;
  /// As "'A'".
  std::string Name;
  uint64_t Address = 0;
  /// Null if the probe could not ask.
  const Memory *Place = nullptr;
  /// From its address to the end of its last element. It saturates.
  std::optional<uint64_t> Span;
  /// Whether the span has gaps, for a leading dimension or a stride.
  bool HasGaps = false;
};

class LiveCall {
public:
  LiveCall(const Call &Made, const api::Entry &Rules, const api::Table &Table, const Ledger &Held)
      : Made(Made), Rules(Rules), Table(Table), Held(Held) {}

  Number evaluate(const api::Expression &Term) const;
  /// As it was passed, or for a parameter that creates, what it made.
  Number argument(unsigned Position) const;
  /// As "'lda'" for a parameter, and otherwise `Fallback`.
  std::string nameOf(const api::Expression &Term, llvm::StringRef Fallback) const;
  std::string nameOf(unsigned Position) const;

  /// Those that `Position` is, or else has a part in; all of them if there is none.
  std::vector<LiveOperand> operands(std::optional<unsigned> Position) const;
  /// The first action of this kind that may have happened, or null.
  const api::Action *action(api::Verb What) const;
  /// Whether this value is an argument of the call or of its kernel.
  bool isGiven(uint64_t Value) const;

  /// Whether it leaves work for the GPU to do, and in which stream.
  bool queuesWork() const;
  Number stream() const;
  /// Whether the work queued in a stream must have ended well, for this call to succeed.
  bool waitsFor(Number Stream) const;

  /// Enters what a successful call made, changed and released.
  void enterInto(Ledger &Book) const;

  const Call &Made;
  const api::Entry &Rules;
  const api::Table &Table;
  /// As it was before the call.
  const Ledger &Held;

private:
  Number combine(const api::Expression &Term) const;
  Number sizeOfType(Number Type) const;
  Number elementSize(const api::Operand &Rule) const;
  void measure(LiveOperand &Operand) const;
};

/// Whether an expression reads the parameter at `Position`.
bool mentions(const api::Expression &Term, unsigned Position);

} // namespace cudalint::confirm
