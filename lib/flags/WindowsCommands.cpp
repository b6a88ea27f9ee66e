#include "flags/WindowsCommands.h"

#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudalint::flags {
namespace {

bool hasDrive(StringRef Path) { return Path.size() > 1 && isAlpha(Path[0]) && Path[1] == ':'; }

struct MsvcFlag {
  /// Without its `/` or `-`.
  StringLiteral Name;
  StringLiteral GccSpelling;
};

/// A value stands straight after the name, or in the next argument.
constexpr MsvcFlag FlagsWithValues[] = {
    {"D", "-D"},
    {"U", "-U"},
    {"I", "-I"},
    {"FI", "-include"},
    {"imsvc", "-isystem"},
    {"external:I", "-isystem"},
    {"isystem", "-isystem"},
    {"std:", "-std"},
};

constexpr MsvcFlag Switches[] = {
    {"TP", "-xc++"}, {"TC", "-xc"}, {"J", "-funsigned-char"}, {"std:c++latest", "-std=c++23"}};

} // namespace

bool isWindowsPath(StringRef Path) {
  return hasDrive(Path) || (!Path.starts_with("/") && Path.contains('\\'));
}

std::string fromWindowsPath(StringRef Path) {
  std::string Slashed = sys::path::convert_to_slash(Path, sys::path::Style::windows);
  StringRef Rest = Slashed;
  // Windows' prefix for long paths.
  Rest.consume_front("//?/");
  return hasDrive(Rest) || Rest.starts_with("/") ? ("/" + Rest.ltrim('/')).str() : Slashed;
}

std::vector<std::string> splitAsWindows(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeWindowsCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::vector<std::string> fromMsvcFlags(ArrayRef<std::string> Arguments) {
  std::vector<std::string> Words;
  while (!Arguments.empty()) {
    StringRef Flag = Arguments.consume_front();
    if (Flag.starts_with("@"))
      Words.push_back(Flag.str());
    if (!Flag.consume_front("/") && !Flag.consume_front("-"))
      continue;
    // Only files, or the linker's flags, follow these.
    if (Flag == "-" || Flag == "link")
      break;
    auto IsFlag = [&](const MsvcFlag &Candidate) { return Flag == Candidate.Name; };
    auto BeginsFlag = [&](const MsvcFlag &Candidate) { return Flag.starts_with(Candidate.Name); };
    if (Flag.consume_front("clang:")) {
      Words.push_back(Flag.str());
    } else if (const auto *Switch = find_if(Switches, IsFlag); Switch != std::end(Switches)) {
      Words.push_back(Switch->GccSpelling.str());
    } else if (const auto *ValueFlag = find_if(FlagsWithValues, BeginsFlag);
               ValueFlag != std::end(FlagsWithValues)) {
      std::string Value = Flag.drop_front(ValueFlag->Name.size()).str();
      if (Value.empty() && !Arguments.empty())
        Value = Arguments.consume_front();
      // `/DNAME#1` stands for `/DNAME=1`.
      if (size_t Sign = Value.find_first_of("=#");
          ValueFlag->Name == "D" && Sign != std::string::npos)
        Value[Sign] = '=';
      append_values(Words, ValueFlag->GccSpelling.str(), Value);
    }
  }
  return Words;
}

std::string CaseCorrector::correct(StringRef Path) {
  if (sys::fs::exists(Path))
    return Path.str();
  std::string Folder = "/";
  for (StringRef Rest = Path.ltrim('/'); !Rest.empty(); Rest = Rest.split('/').second) {
    StringRef Name = Rest.split('/').first;
    if (std::string Exact = joinPath(Folder, Name); sys::fs::exists(Exact)) {
      Folder = std::move(Exact);
      continue;
    }
    auto [Listing, IsNew] = Listings.try_emplace(Folder);
    if (IsNew)
      for (const std::string &Entry : listFolder(Folder))
        Listing->second.try_emplace(sys::path::filename(Entry).lower(), Entry);
    auto It = Listing->second.find(Name.lower());
    if (It == Listing->second.end())
      return joinPath(Folder, Rest);
    Folder = It->second;
  }
  return Folder;
}

} // namespace cudalint::flags
