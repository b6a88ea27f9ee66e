#include "confirm/inspect/Python.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::confirm {
namespace {

struct Traceback {
  Stack Frames;
  /// As "TypeError: unsupported type".
  StringRef Exception;
};

/// The last one in the output.
Traceback readTraceback(StringRef Output) {
  Traceback Read;
  for (StringRef Line : split(Output.rsplit("Traceback (most recent call last):\n").second, '\n')) {
    if (!Line.starts_with(" ")) {
      Read.Exception = Line;
      break;
    }
    if (!Line.consume_front("  File \""))
      continue;
    auto [File, Rest] = Line.split("\", line ");
    if (uint32_t Number = 0; !Rest.consumeInteger(10, Number))
      Read.Frames.insert(Read.Frames.begin(), {File.str(), Number});
  }
  return Read;
}

} // namespace

bool isPython(StringRef Path) { return Path.ends_with_insensitive(".py"); }

void weighTraceback(StringRef Output, const report::Report &Linted, Outcome &Seen) {
  Traceback Last = readTraceback(Output);
  if (Seen.Ending.isSuccess() || Last.Frames.empty())
    return;
  if (Seen.Disaster.empty())
    Seen.Disaster = ("it raised " + Last.Exception).str();
  // What the script raises itself, such as a NameError, did not come out of a library.
  Sources Files(Linted);
  if (!Files.fileOf(Last.Frames.front()).empty())
    return;
  for (auto [Found, Judged] : zip_equal(Linted.Findings, Seen.Judgements)) {
    bool IsOpen = Judged.Result == Verdict::Unobservable || Judged.Result == Verdict::NotReached;
    if (IsOpen && !Judged.HasConsequence &&
        Files.passesThroughAll(Last.Frames, Files.routeOf(Found)))
      Judged = {.Evidence = ("the call raised " + Last.Exception).str(),
                .HasRun = true,
                .IsHidden = true,
                .HasConsequence = true};
  }
}

} // namespace cudalint::confirm
