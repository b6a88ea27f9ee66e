// What a check reports. It owns its text, so it outlives the IR.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cudalint::report {

enum class Severity : uint8_t { Warning, Error };

/// A stretch of a file. Lines and byte columns count from 1, and the end is one past the last
/// character. A point has an EndLine of 0.
struct Span {
  /// Absolute.
  std::string File;
  uint32_t Line = 0;
  uint32_t Column = 0;
  uint32_t EndLine = 0;
  uint32_t EndColumn = 0;

  auto operator<=>(const Span &) const = default;
};

struct Note {
  Span Where;
  std::string Message;
  /// If it stands for a repeat of its finding, the repeat's `RepeatSubject`.
  std::string Subject;

  auto operator<=>(const Note &) const = default;
};

/// Replaces a span, or inserts at a point.
struct Edit {
  Span Where;
  std::string Replacement;

  auto operator<=>(const Edit &) const = default;
};

/// What a safe fix assumes. The analysis sees one configuration of one program, so these are
/// checked against the project's text before the fix is offered.
struct FixAssumptions {
  /// Code that must read the same, and whose names must mean the same, wherever the fix is
  /// compiled.
  std::vector<Span> Code;
  /// A function whose symbol the fix changes, and that symbol. No other file may refer to either.
  std::string Function;
  std::string Symbol;

  auto operator<=>(const FixAssumptions &) const = default;
};

struct Fix {
  std::string Description;
  std::vector<Edit> Edits;
  /// Whether the fix is known to preserve the behaviour of runs that are correct today.
  bool IsSafe = false;
  /// The macro that its two edits put around a call, if they do. See `fitToText`.
  std::string Wrapper;
  FixAssumptions Assumes;

  auto operator<=>(const Fix &) const = default;
};

/// The CUDA call where a fault shows.
struct FaultyCall {
  /// As the API table names it, without `_v2` or `_64`. A `<<<>>>` launch is `cudaLaunchKernel`.
  std::string Api;
  std::string File;
  /// The lines of the call and of the macros around it.
  uint32_t FirstLine = 0;
  uint32_t LastLine = 0;
  /// The position, among the table's parameters, of the operand or value at fault, if one is.
  std::optional<unsigned> Parameter;
  /// Why the call may look right to the probe although it has the fault; empty if it cannot.
  std::string WhyUnobservable;

  auto operator<=>(const FaultyCall &) const = default;
};

struct Finding {
  Span Where;
  std::string Check;
  Severity Level = Severity::Warning;
  std::string Message;
  /// In the order in which the program gets there.
  std::vector<Note> Notes;
  std::vector<Fix> Fixes;
  std::optional<FaultyCall> Call;
  /// The verdict of a run on a GPU, and what it observed. Both are empty until `confirm` has run.
  std::string Verdict;
  std::string Evidence;
  /// Findings with the same check, file and non-empty `Group` are shown as one: the first, with the
  /// others as notes whose text is their `RepeatNote`. See `foldRepeats`. With a
  /// `WrapperChain` too, the finding is one use of a faulty macro; see `foldMacroUses`.
  std::string Group;
  std::string RepeatNote;
  /// What sets it apart from the rest of its group, if a name is enough: the function called.
  std::string RepeatSubject;
  /// The enclosing function.
  std::string Function;
  /// For a fault caused by a caller, the call chain from the inside out: the place where the fault
  /// shows, then each wrapper's call, up to but not including `Where`.
  std::vector<Span> WrapperChain;
  /// The level that the check gave it, if the user's settings have replaced that.
  std::optional<Severity> OriginalLevel;

  auto operator<=>(const Finding &) const = default;
};

} // namespace cudalint::report
