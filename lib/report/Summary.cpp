// The report's last line.

#include "report/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudalint::report {

std::string pluralize(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

static std::string summarizeFindings(const Report &Result) {
  SmallVector<std::string> Parts;
  for (Severity Level : {Severity::Error, Severity::Warning})
    if (size_t Count = Result.count(Level))
      Parts.push_back(pluralize(Count, name(Level)));
  return Parts.empty() ? "No findings" : join(Parts, " and ");
}

static std::string summarizeFiles(const Report &Result) {
  std::string Text =
      pluralize(Result.count(FileStatus::Analysed) + Result.count(FileStatus::Partial), "file");
  SmallVector<std::string> Parts;
  for (FileStatus Status : {FileStatus::Partial, FileStatus::Failed, FileStatus::Skipped})
    if (size_t Count = Result.count(Status))
      Parts.push_back(
          (Twine(Count) + (Status == FileStatus::Partial ? " " : " more ") + name(Status)).str());
  if (size_t Count = Result.countUnread())
    Parts.push_back(utostr(Count) + " of them with CUDA that is not read");
  return Parts.empty() ? Text : Text + " (" + join(Parts, ", ") + ")";
}

static std::string summarizeCalls(const Report &Result) {
  size_t Inactive = Result.total(&FileReport::CallsInactive);
  size_t Seen = Result.total(&FileReport::CallsSeen);
  std::string Text = utostr(Seen) + " of " +
                     pluralize(Result.total(&FileReport::CallsWritten) - Inactive, "CUDA call") +
                     " seen";
  if (Seen)
    Text += ", " + utostr(Result.total(&FileReport::CallsChecked)) + " checked with known operands";
  if (Inactive)
    Text += ", " + utostr(Inactive) + " more under a false #if";
  if (size_t Launches = Result.total(&FileReport::Launches))
    Text += "; " + utostr(Result.total(&FileReport::LaunchesChecked)) + " of " + utostr(Launches) +
            (Launches == 1 ? " launch checked against its kernel"
                           : " launches checked against their kernels");
  return Text;
}

std::string summarize(const Report &Result) {
  std::string Text = summarizeFindings(Result) + " in ";
  if (!Result.HasCheckedCuda)
    Text = NoCudaChecked.str() + ": " + (Result.Findings.empty() ? "parsed " : Text);
  Text += summarizeFiles(Result) + "; " + summarizeCalls(Result);
  if (size_t Stale = Result.StaleBaselineEntries)
    Text += "; " + utostr(Stale) + " stale baseline " + (Stale == 1 ? "entry" : "entries");
  return Text;
}

} // namespace cudalint::report
