// The outcome of a run, and the forms in which it is printed.
#pragma once

#include "report/Finding.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace cudalint::report {

enum class FileStatus : uint8_t { Analysed, Partial, Failed, Skipped };

/// How much of one file was understood.
struct FileReport {
  /// Absolute.
  std::string File;
  FileStatus Status = FileStatus::Analysed;
  /// Why anything was left out, and what would help.
  std::string Reason;
  uint32_t CallsWritten = 0;
  uint32_t CallsInactive = 0;
  uint32_t CallsSeen = 0;
  /// The macros that were defined automatically, because they guard its CUDA code.
  std::vector<std::string> AssumedMacros;
  /// It was skipped although it holds CUDA, in a form that is not read.
  bool HasUnreadCuda = false;
  /// Of the calls seen, those that were checked with their operands known.
  uint32_t CallsChecked = 0;
  /// The launches that stand under no false `#if`, and those checked against their kernels.
  uint32_t Launches = 0;
  uint32_t LaunchesChecked = 0;
  /// What a partial file has in common with others; the text report gives each cause one line.
  std::string Cause;
  /// The flag or package that would help most; empty if none is known to.
  std::string Advice;

  /// Whether it may hold CUDA that was not checked.
  bool hasGap() const {
    return Status == FileStatus::Partial || Status == FileStatus::Failed || HasUnreadCuda;
  }
};

inline constexpr llvm::StringLiteral NoCudaChecked = "No CUDA was checked";

struct Report {
  /// In order of place.
  std::vector<Finding> Findings;
  /// In order of path.
  std::vector<FileReport> Files;
  /// If not, the lack of findings says nothing.
  bool HasCheckedCuda = true;
  /// The entries of the baseline whose findings are gone.
  size_t StaleBaselineEntries = 0;

  size_t count(FileStatus Status) const;
  size_t count(Severity Level) const;
  size_t countUnread() const;
  /// The sum of one of the files' counts.
  size_t total(uint32_t FileReport::*Count) const;
};

llvm::StringRef name(FileStatus Status);
llvm::StringRef name(Severity Level);

/// `Path` relative to `Folder`. Both are absolute.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// As "1 file" or "2 files".
std::string pluralize(size_t Count, llvm::StringRef Noun);
/// The counts of findings, files, calls and launches, on one line.
std::string summarize(const Report &Result);

struct TextStyle {
  /// The folder that paths are shown from.
  std::string Folder;
  bool HasColour = false;
  /// Whether to list every file that was not seen in full, and to show each repeat's source.
  bool IsVerbose = false;
  /// How the findings are shown. `Statistics` only counts them.
  enum : uint8_t { Excerpts, OneLine, Statistics } Layout = Excerpts;
};

/// Gives a file's text as the front end read it, or nothing.
using SourceReader = llvm::function_ref<std::string(llvm::StringRef Path)>;

/// It counts the files that failed. Saying why is left to the caller, as for any other error.
void writeText(llvm::raw_ostream &Out, const Report &Result, const TextStyle &Style,
               SourceReader Read);
void writeJson(llvm::raw_ostream &Out, const Report &Result, llvm::StringRef Folder);

} // namespace cudalint::report
