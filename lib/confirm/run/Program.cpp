// Refuses a program whose calls could not be placed, and writes the verdicts into the report.

#include "confirm/run/Program.h"

#include "confirm/log/DebugInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace cudalint::confirm {
namespace {

Error lacksDebugInfo(StringRef Name) {
  return createStringError("no debug information in " + Name +
                           ": build it with -g, so that its calls can be tied to lines");
}

} // namespace

Error checkProgram(StringRef Name, const api::Table &Table) {
  ErrorOr<std::string> Path = Name.empty() ? std::string() : sys::findProgramByName(Name);
  if (!Path || !sys::fs::can_execute(*Path))
    return createStringError("cannot run '" + Name + "': it is not an executable file" +
                             (Name.contains('/') ? "" : " on PATH"));
  bool IsBare = callsCudaWithoutDebugInfo(*Path, [&](StringRef Symbol) {
    const api::Library *Owner = Table.libraryOfName(Symbol);
    return Owner && Owner->IsCuda;
  });
  return IsBare ? lacksDebugInfo(Name) : Error::success();
}

Expected<std::string> confirmFindings(report::Report &Linted, const Command &Program,
                                      const api::Table &Table, const Machine &Host,
                                      const RunOptions &Options) {
  Expected<Outcome> Seen = runUnderProbe(Program, Linted, Table, Host, Options);
  if (!Seen)
    return Seen.takeError();
  // A script or a library hides this until the run.
  if (Seen->Calls && !Seen->HasLines)
    return lacksDebugInfo("the code that " + Program.Words.front() + " runs");

  std::map<Verdict, unsigned> Counts;
  for (auto [Found, Judged] : zip_equal(Linted.Findings, Seen->Judgements)) {
    Found.Verdict = name(Judged.Result);
    Found.Evidence = Judged.Evidence;
    // The probe cannot see a wrong result, though the program may have.
    if (Judged.Result == Verdict::Tolerated && !Seen->Ending.isSuccess())
      Found.Evidence +=
          "; the program " + Seen->Ending.text() + ", which nothing ties to this call";
    ++Counts[Judged.Result];
  }
  std::string Summary =
      formatv("{0} {1} after {2} CUDA call{3}, on {4}", Program.Words.front(), Seen->Ending.text(),
              Seen->Calls, Seen->Calls == 1 ? "" : "s", Host.text());
  ListSeparator Comma;
  Summary += Counts.empty() ? "" : ": ";
  for (auto [Given, Count] : Counts)
    Summary += formatv("{0}{1} {2}", StringRef(Comma), Count, name(Given));
  return Summary;
}

} // namespace cudalint::confirm
