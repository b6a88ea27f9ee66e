// How a check words a finding and says where it stands.
#pragma once

#include "analysis/Operation.h"
#include "analysis/algebra/TermText.h"
#include "lint/Lint.h"

#include "llvm/Support/FormatVariadic.h"

namespace cudalint::lint {

using namespace analysis;

/// A place in the user's code, from any of the things that have one.
struct Place {
  Place() = default;
  Place(const ir::Range &Where) : Where(Where) {}
  Place(const ir::Location &Where) : Where{Where} {}
  Place(const ir::Instruction &Inst)
      : Place(Inst.Site && Inst.Site->Where ? Inst.Site->Where : ir::Range{Inst.Where}) {}
  Place(Site Step) : Place(Step.inUserCode() ? Place(*Step.inUserCode().Step) : Place()) {}
  /// These stand for the event's own place if the user did not write the argument.
  Place(const Argument &Arg);
  Place(const Argument *Arg) : Place(Arg ? Place(*Arg) : Place()) {}
  Place(const Use &Operand);

  /// The name of the function in a call.
  static Place calleeOf(const ir::Instruction &Call);
  /// Some characters of a string, which can be edited if the argument is that literal on one line.
  static Place inLiteral(const ir::Argument &Written, const ir::String &Literal, uint32_t Offset,
                         uint32_t Length);

  report::Span span() const;

  ir::Range Where;
  /// The call's parameter that is at fault.
  std::optional<unsigned> Parameter;
  /// Whether replacing the text changes only this.
  bool IsEditable = false;
};

/// A finding while its check completes it.
class Draft {
public:
  /// Something that happened on the way, shown before the calls that lead to the finding.
  template <typename... Parts>
  Draft &earlier(Place Location, const char *Format, Parts &&...Values) {
    return add(Location, llvm::formatv(Format, Values...), true);
  }
  /// An explanation, shown last. With no place, it stands at the finding's call.
  template <typename... Parts> Draft &note(Place Location, const char *Format, Parts &&...Values) {
    return add(Location.Where ? Location : EventPlace, llvm::formatv(Format, Values...), false);
  }
  /// Says where the object comes from. Only the first such finding of a run about it is kept.
  Draft &about(const Object *Subject, llvm::StringRef Detail = {});
  /// A file's findings with one key become one, in which the later are notes with this text.
  /// Those with a `Subject` are listed by it, on one line.
  Draft &groupBy(std::string Key, std::string AsNote, std::string Subject = "");
  Draft &fix(bool IsSafe, std::string Description, Place Replaced, std::string Replacement);
  Draft &insert(bool IsSafe, std::string Description, ir::Location Location, std::string Inserted);
  /// Its fixes are safe only if this code is the same in every configuration.
  Draft &assuming(const ir::Range &Code);
  /// Puts a macro around a call that is a statement of its own.
  Draft &wrap(bool IsSafe, const ir::Instruction &Call, llvm::StringRef Macro);
  /// The CUDA call where the fault shows, if it is not the event's own.
  Draft &showsAt(const ir::Instruction &Call, llvm::StringRef Api);
  Draft &showsAt(Site Call);
  /// The call's arguments may look right although it has the fault, so no run can refute it.
  Draft &unobservable(llvm::StringRef Why) {
    if (Result.Call)
      Result.Call->WhyUnobservable = Why;
    return *this;
  }
  /// Of a run's findings with this key, only the first is kept: the rest follow from it.
  Draft &oncePerRun(const void *Key = "") {
    Subject = Key;
    return *this;
  }

  /// How many bytes of its subject are needed. Overruns by different amounts are reported
  /// separately.
  Draft &withExtent(Term Bytes) {
    Extent = Bytes.operator->();
    return *this;
  }
  /// Blames the function that runs both this step and the event, so the finding never moves out to
  /// that function's callers.
  Draft &causedBy(Site Step) {
    Cause = Step.Frame;
    return *this;
  }
  /// It is dropped if an error has a note on its line, or its check has another finding there or
  /// at one of its notes, as that explains the same fault better.
  Draft &unlessExplained() {
    IsDroppedIfExplained = true;
    return *this;
  }

  /// It stands only if the run goes on to this use, which then gets a note. Null always stands.
  Draft &ifUsed(const AwaitedUse *Use, const char *Note) {
    Awaits = Use;
    AwaitedNote = Note;
    return *this;
  }

  /// The fault happens only if this holds, so its witness must satisfy it too. Null always holds.
  Draft &when(Term Condition) {
    Goal = Condition;
    return *this;
  }
  /// The same for a condition on sizes, whose values in the witness are shown in a note.
  Draft &forSizes(Term Condition) {
    ShowsWitness = static_cast<bool>(Condition);
    return when(Condition);
  }

  /// Adds a note between the calls that lead to the finding and the explanations.
  void afterCalls(report::Note Step);

  /// A call that the finding may move out to; see Callers.h.
  struct Caller {
    const Routine *Callee;
    report::Span Call;
    /// The function that makes the call.
    llvm::StringRef Function;
    /// The callee's parameters, each with the text of its argument.
    llvm::SmallVector<std::pair<llvm::StringRef, llvm::StringRef>, 2> Names;
  };

  report::Finding Result;
  bool IsDroppedIfExplained = false;
  /// Tells a run's findings with one cause apart from the rest.
  const void *Subject = nullptr;
  /// Findings with one subject and different extents, as two overruns, have different causes.
  const void *Extent = nullptr;
  /// Set by `about` and `causedBy`. Both live only as long as the run.
  const Object *Culprit = nullptr;
  const Activation *Cause = nullptr;
  /// The event, then each call that leads to it, innermost first.
  std::vector<report::Span> CallChain;
  std::vector<Caller> Callers;
  /// Set by `ifUsed`. The use lives only as long as the run.
  const AwaitedUse *Awaits = nullptr;
  llvm::StringRef AwaitedNote;
  /// Set by `when` and `forSizes`. The term lives only as long as the run.
  Term Goal;
  bool ShowsWitness = false;
  /// If this run has no witness for it: the function that must show the fault when it is run alone,
  /// and how many calls above the fault that is. See Witnessing.h.
  const Routine *UnprovenIn = nullptr;
  size_t UnprovenDepth = 0;

private:
  friend class Reporter;
  Draft &add(Place Location, std::string Message, bool IsEarlier);

  Place EventPlace;
  size_t EarlierNotes = 0;
  size_t CallNotes = 0;
};

/// The note for one call of the chain that leads to a finding.
report::Note calledHere(const ir::Function &Callee, report::Span Call);

/// Creates one check's findings for one event, and formats values for their messages.
class Reporter {
public:
  /// What the event is about; any of it may be empty.
  struct Event {
    Place Where;
    /// Its chain of calls is shown in notes.
    Site Reached;
    const ir::Instruction *Call = nullptr;
    llvm::StringRef Api;
    const Routine *In = nullptr;
    const Operation *Op = nullptr;
  };

  Reporter(llvm::StringRef CheckName, const Event &About, const api::Table &Api,
           const LintOptions &Options, std::deque<Draft> &Drafts)
      : CheckName(CheckName), About(About), Api(Api), Options(Options), Drafts(Drafts) {}

  template <typename... Parts> Draft &error(Place Location, const char *Format, Parts &&...Values) {
    return add(report::Severity::Error, Location, llvm::formatv(Format, Values...));
  }
  template <typename... Parts>
  Draft &warning(Place Location, const char *Format, Parts &&...Values) {
    return add(report::Severity::Warning, Location, llvm::formatv(Format, Values...));
  }
  template <typename... Parts>
  Draft &errorIf(bool IsCertain, Place Location, const char *Format, Parts &&...Values) {
    return add(IsCertain ? report::Severity::Error : report::Severity::Warning, Location,
               llvm::formatv(Format, Values...));
  }

  const api::Table &api() const { return Api; }
  const LintOptions &options() const { return Options; }
  /// The function that the event is in.
  const Routine &function() const { return *About.In; }
  /// The callee as the user wrote it; "the launch" for `<<<>>>`.
  std::string callee() const;
  /// A size in the names that the call uses.
  std::string text(Term Size) const;
  /// "'lda' is 8", or "'lda' is 'k'" where the value is not constant.
  std::string valueOf(const Argument &Arg) const;
  /// "n*n floats", or else "12 bytes" or "n * sizeof(float) bytes".
  std::string amount(Term Bytes, const ir::Type *Element) const;
  /// Text for the value that is valid at the call: a number, or what another argument says.
  std::optional<std::string> spelling(Term Size) const;

private:
  Draft &add(report::Severity Level, Place Location, std::string Message);

  llvm::StringRef CheckName;
  const Event &About;
  const api::Table &Api;
  const LintOptions &Options;
  std::deque<Draft> &Drafts;
};

} // namespace cudalint::lint
