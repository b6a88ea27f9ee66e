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

  auto operator<=>(const Note &) const = default;
};

/// Replaces a span, or inserts at a point.
struct Edit {
  Span Where;
  std::string Replacement;

  auto operator<=>(const Edit &) const = default;
};

/// What a safe fix takes for granted. The analysis sees one configuration of one program, so these
/// are held against the project's text before the fix is offered.
struct Premises {
  /// Code that must read the same, and whose names must mean the same, wherever the fix is
  /// compiled.
  std::vector<Span> Code;
  /// A function whose linker's name changes, and that name. No other file may know it by either.
  std::string Function;
  std::string Symbol;

  auto operator<=>(const Premises &) const = default;
};

struct Fix {
  std::string Description;
  std::vector<Edit> Edits;
  /// Whether a run that is right today is known to behave the same with it.
  bool IsSafe = false;
  /// The macro that its two edits put around a call, if they do. See `fitToText`.
  std::string Wrapper;
  Premises Assumes;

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
  /// What a run on a GPU made of it, and what that run saw. Both are empty until `confirm` has run.
  std::string Verdict;
  std::string Evidence;
  /// If not empty, the findings of a check with one `Group` in a file are shown as one, in which
  /// the later are notes with the text `AsRepeat`. See `foldRepeats`.
  std::string Group;
  std::string AsRepeat;
  /// The function that it stands in.
  std::string Function;
  /// For a fault that a caller brings about, the way back from where it shows: that place, then
  /// each wrapper's call up to the one before `Where`.
  std::vector<Span> Through;

  auto operator<=>(const Finding &) const = default;
};

} // namespace cudalint::report
