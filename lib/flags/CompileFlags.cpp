#include "flags/CompileFlags.h"

#include "flags/WindowsCommands.h"
#include "support/Encoding.h"
#include "support/Paths.h"
#include "support/Suggest.h"

#include "clang/Basic/LangStandard.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudalint::flags {
namespace {

/// Response files can name other response files, and `-Xcompiler` values can nest too.
constexpr unsigned MaxDepth = 16;
/// Files that each name the next several times would otherwise take exponential time.
constexpr unsigned MaxNestedFiles = 1000;

/// Whether a flag has a value, and where the value is written.
enum class Takes : uint8_t {
  Nothing,
  /// After `=`, or as the next argument.
  Value,
  /// The same, or straight after the name.
  JoinedValue,
};

enum class Effect : uint8_t {
  Drop,
  Keep,
  Include,
  SystemInclude,
  ForcedInclude,
  Define,
  Undefine,
  Standard,
  Language,
  Architecture,
  DefaultStream,
  /// Defines `FlagSpec::Macro`, unless the value is `false`.
  Macro,
  HostFlags,
  ResponseFile,
};

struct FlagSpec {
  /// Separated by spaces.
  StringLiteral Names;
  Takes Form;
  Effect Action;
  StringLiteral Macro = "";
};

constexpr FlagSpec FlagTable[] = {
    {"-I -iquote", Takes::JoinedValue, Effect::Include},
    {"--include-path --include-directory", Takes::Value, Effect::Include},
    {"-isystem -idirafter", Takes::JoinedValue, Effect::SystemInclude},
    {"--system-include", Takes::Value, Effect::SystemInclude},
    {"-include --include --pre-include -imacros", Takes::Value, Effect::ForcedInclude},
    {"-D", Takes::JoinedValue, Effect::Define},
    {"--define-macro", Takes::Value, Effect::Define},
    {"-U", Takes::JoinedValue, Effect::Undefine},
    {"--undefine-macro", Takes::Value, Effect::Undefine},
    {"-std --std", Takes::Value, Effect::Standard},
    {"-x", Takes::JoinedValue, Effect::Language},
    {"--x --language", Takes::Value, Effect::Language},
    {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code --cuda-gpu-arch "
     "--offload-arch",
     Takes::Value, Effect::Architecture},
    {"-default-stream --default-stream -fgpu-default-stream", Takes::Value, Effect::DefaultStream},
    {"-Xcompiler --compiler-options", Takes::Value, Effect::HostFlags},
    {"-Wp,", Takes::JoinedValue, Effect::HostFlags},
    {"-optf --options-file", Takes::Value, Effect::ResponseFile},

    {"-rdc --relocatable-device-code", Takes::Value, Effect::Macro, "__CUDACC_RDC__"},
    {"-dc --device-c -fgpu-rdc", Takes::Nothing, Effect::Macro, "__CUDACC_RDC__"},
    {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda",
     Takes::Nothing, Effect::Macro, "__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr --expt-relaxed-constexpr", Takes::Nothing, Effect::Macro,
     "__CUDACC_RELAXED_CONSTEXPR__"},
    {"-G --device-debug", Takes::Nothing, Effect::Macro, "__CUDACC_DEBUG__"},
    {"-ewp --extensible-whole-program", Takes::Nothing, Effect::Macro, "__CUDACC_EWP__"},

    {"-fexceptions -fno-exceptions -fshort-enums -fshort-wchar -fsigned-char -funsigned-char "
     "-fms-extensions -fchar8_t -fno-char8_t -fno-operator-names -fgnu89-inline",
     Takes::Nothing, Effect::Keep},
    {"-ftemplate-depth -fconstexpr-depth -fbracket-depth", Takes::Value, Effect::Keep},

    // The rest do not affect parsing. They are listed so that their values are not mistaken for
    // flags, and so that a user may paste a whole command line.
    {"-o --output-file -odir --output-directory -MF --dependency-output -MT -MQ "
     "--dependency-target-name -ccbin --compiler-bindir -Xlinker --linker-options -Xptxas "
     "--ptxas-options -Xnvlink --nvlink-options -Xarchive --archive-options -Xcudafe -Xfatbin "
     "-Xassembler -Xcuda-ptxas -mllvm -include-pch -target --target -isysroot --sysroot "
     "--gcc-toolchain --cuda-path -cudart --cudart -cudadevrt --cudadevrt --library "
     "--library-path -t --threads -split-compile --split-compile -maxrregcount --maxrregcount "
     "-ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -diag-suppress "
     "--diag-suppress -diag-warn --diag-warn -diag-error --diag-error --Werror --optimize "
     "--machine -dopt --dopt -keep-dir --keep-dir -compress-mode --compress-mode -stdlib --param",
     Takes::Value, Effect::Drop},
    {"-c --compile -w --disable-warnings -v --verbose -pipe -pthread -pedantic -pedantic-errors "
     "-shared --shared -static -rdynamic -pg --debug --m64 -dw --device-w -dlto -ptx --ptx -cubin "
     "--cubin --fatbin -keep --keep -use_fast_math --use_fast_math --generate-line-info "
     "--forward-unknown-to-host-compiler -allow-unsupported-compiler "
     "--allow-unsupported-compiler -restrict --restrict -res-usage --resource-usage -src-in-ptx "
     "--source-in-ptx -extra-device-vectorization --extra-device-vectorization -nocudalib "
     "--cuda-host-only -Xclang -Xpreprocessor",
     Takes::Nothing, Effect::Drop},
};

/// Flags for warnings, optimisation, code generation, dependencies and linking.
bool isIrrelevantToParsing(StringRef Flag) {
  return Flag.starts_with("--W") || (Flag.size() > 1 && StringRef("WOgfmMlL").contains(Flag[1]));
}

/// Files are parsed with this system's headers, so code must not be told that it is on Windows.
bool isWindowsMacro(StringRef Macro) {
  return is_contained({"WIN32", "_WIN32", "WIN64", "_WIN64", "WINDOWS", "_WINDOWS", "_MSC_VER"},
                      macroName(Macro));
}

/// Splits at commas, but not at `\,` nor between double quotes.
std::vector<std::string> splitAsNvcc(StringRef List) {
  std::vector<std::string> Items(1);
  bool IsQuoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    IsQuoted ^= List.front() == '"';
    if (List.front() == ',' && !IsQuoted) {
      Items.emplace_back();
      continue;
    }
    if (List.starts_with("\\,"))
      List = List.drop_front();
    Items.back() += List.front();
  }
  erase(Items, "");
  return Items;
}

struct FlagMatch {
  const FlagSpec *Spec = nullptr;
  StringRef Name;
  /// Set if the value is part of the same argument, as in `-std=c++17`.
  std::optional<StringRef> Value;
};

std::vector<FlagMatch> listFlagNames() {
  std::vector<FlagMatch> Names;
  for (const FlagSpec &Spec : FlagTable)
    for (StringRef Name : split(Spec.Names, ' '))
      Names.push_back({&Spec, Name});
  return Names;
}

/// Finds the flag with the longest name that matches. `Spec` is null if none does.
FlagMatch matchFlag(StringRef Argument) {
  static const std::vector<FlagMatch> Names = listFlagNames();
  FlagMatch Best;
  for (const FlagMatch &Candidate : Names) {
    StringRef Rest = Argument;
    if (Candidate.Name.size() <= Best.Name.size() || !Rest.consume_front(Candidate.Name))
      continue;
    if (Rest.empty())
      Best = Candidate;
    else if (Candidate.Spec->Form != Takes::Nothing &&
             (Rest.consume_front("=") || Candidate.Spec->Form == Takes::JoinedValue))
      Best = {Candidate.Spec, Candidate.Name, Rest};
  }
  return Best;
}

/// Reads command-line arguments into `Result`. With `IsStrict`, an unknown language standard or an
/// unreadable response file is an error; otherwise it is skipped.
class FlagTranslator {
public:
  FlagTranslator(const CommandOrigin &Origin, bool IsStrict) : Origin(Origin), IsStrict(IsStrict) {}

  Error read(ArrayRef<std::string> Arguments, FlagSource Source) {
    std::vector<std::string> Respelled;
    if (Source == FlagSource::Msvc) {
      Respelled = fromMsvcFlags(Arguments);
      Arguments = Respelled;
    }
    while (!Arguments.empty()) {
      if (Depth == 0)
        ArgumentsLeft = Arguments.size();
      StringRef Argument = Arguments.consume_front();
      if (Argument.consume_front("@")) {
        if (Error Failure = readResponseFile(Argument, Source))
          return Failure;
        continue;
      }
      FlagMatch Flag = matchFlag(Argument);
      if (!Flag.Spec) {
        bool IsIgnorable = Argument.starts_with("-") && isIrrelevantToParsing(Argument);
        if (Source == FlagSource::User && !IsIgnorable && !IsAfterWerror)
          return unknownFlag(Argument);
        // nvcc's -Werror takes a value, and GCC's does not.
        IsAfterWerror = Argument == "-Werror";
        continue;
      }
      IsAfterWerror = false;
      if (Flag.Spec->Form != Takes::Nothing && !Flag.Value) {
        // Each word for Clang's front end has its own -Xclang.
        if (!Arguments.empty() && Arguments.front() == "-Xclang")
          Arguments.consume_front();
        if (Arguments.empty())
          return createStringError("the compiler flag '" + Argument + "' lacks its value");
        Flag.Value = Arguments.consume_front();
      }
      if (Error Failure = apply(Flag, Source))
        return Failure;
    }
    return Error::success();
  }

  CompileFlags Result;
  /// How many top-level arguments remain, including the one being read. Locates an error.
  size_t ArgumentsLeft = 0;

private:
  static Error unknownFlag(StringRef Argument) {
    SmallVector<StringRef, 0> KnownNames;
    for (const FlagSpec &Spec : FlagTable)
      append_range(KnownNames, split(Spec.Names, ' '));
    return createStringError("unknown compiler flag '" + Argument + "'" +
                             suggestion(Argument.split('=').first, KnownNames));
  }

  Error apply(const FlagMatch &Flag, FlagSource Source) {
    StringRef Value = Flag.Value.value_or("");
    switch (Flag.Spec->Action) {
    case Effect::Keep:
      Result.Others.push_back(Flag.Value ? (Flag.Name + "=" + Value).str() : Flag.Name.str());
      return Error::success();
    case Effect::Macro:
      if (Value != "false")
        Result.define(Flag.Spec->Macro);
      return Error::success();
    case Effect::HostFlags:
      if (Depth >= MaxDepth)
        return createStringError("the compiler flag '" + Flag.Name + "' is nested too deeply");
      return readNested(join(splitAsNvcc(unquoted(Value)), " "),
                        Origin.IsWindows && Source == FlagSource::Nvcc ? FlagSource::Msvc
                                                                       : FlagSource::HostCompiler);
    default:
      break;
    }
    // `-DPAIR=a,b` is one macro to a user, who may still write `-I/a,/b`.
    bool IsList = Source == FlagSource::Nvcc ||
                  (Source == FlagSource::User && Flag.Spec->Action != Effect::Define);
    for (const std::string &Item : IsList ? splitAsNvcc(Value) : std::vector{Value.str()})
      if (Error Failure = applyItem(Flag.Spec->Action, Item, Source))
        return Failure;
    return Error::success();
  }

  Error applyItem(Effect Action, StringRef Item, FlagSource Source) {
    switch (Action) {
    case Effect::Include:
      Result.Includes.push_back(Origin.Locate(unquoted(Item)));
      break;
    case Effect::SystemInclude:
      Result.SystemIncludes.push_back(Origin.Locate(unquoted(Item)));
      break;
    case Effect::ForcedInclude: {
      std::string Path = Origin.Locate(unquoted(Item));
      std::string Name = Origin.IsWindows ? fromWindowsPath(Item) : Item.str();
      Result.ForcedIncludes.push_back(sys::fs::exists(Path) ? Path : Name);
      break;
    }
    case Effect::Define:
      if (!Origin.IsWindows || !isWindowsMacro(Item))
        Result.define(Item);
      break;
    case Effect::Undefine:
      Result.undefine(Item);
      break;
    case Effect::Standard:
      // A build's compiler may know a standard that ours does not; the default then serves.
      if (clang::LangStandard::getLangKind(Item) != clang::LangStandard::lang_unspecified)
        (Item.contains("++") ? Result.CxxStandard : Result.CStandard) = Item;
      else if (IsStrict)
        return createStringError("unknown language standard '" + Item + "'");
      break;
    case Effect::Language:
      Result.Lang = StringSwitch<std::optional<frontend::Language>>(Item)
                        .Case("c", frontend::Language::C)
                        .Case("c++", frontend::Language::Cxx)
                        .Cases({"cu", "cuda"}, frontend::Language::Cuda)
                        .Default(std::nullopt);
      break;
    case Effect::Architecture:
      addTargets(Item);
      break;
    case Effect::DefaultStream:
      Result.HasPerThreadStream = Item == "per-thread";
      break;
    case Effect::ResponseFile:
      return readResponseFile(Item, Source);
    default:
      break;
    }
    return Error::success();
  }

  /// Reads `sm_80` and `arch=compute_80,code=[sm_80,sm_86]` alike. `native` and `all` name none.
  void addTargets(StringRef Text) {
    SmallVector<StringRef> Words;
    SplitString(Text, Words, "=,[]\"\\ ");
    for (StringRef Word : Words)
      if (std::optional<unsigned> Target = parseArchitecture(Word))
        Result.Architecture =
            Result.Architecture ? std::min(Result.Architecture, *Target) : *Target;
  }

  /// A build's response file may have been deleted, as by `make clean`. That is tolerated, and the
  /// include folders are then guessed.
  Error readResponseFile(StringRef Name, FlagSource Source) {
    if (Depth >= MaxDepth)
      return createStringError("the file of flags '" + Name + "' includes itself");
    if (Depth > 0 && ++NestedFiles > MaxNestedFiles)
      return createStringError("files of flags name each other more than " + Twine(MaxNestedFiles) +
                               " times");
    Expected<std::string> Text = readSource(Origin.Locate(Name), Origin.FileLimits.FileMegabytes);
    if (Text)
      return readNested(*Text, Source);
    bool IsError = IsStrict || Text.errorIsA<SizeError>();
    std::string Cause = toString(Text.takeError());
    return IsError ? createStringError("the file of flags '" + Name + "' " + Cause)
                   : Error::success();
  }

  Error readNested(StringRef Line, FlagSource Source) {
    ++Depth;
    Error Failure = read(Origin.IsWindows ? splitAsWindows(Line) : splitAsShell(Line), Source);
    --Depth;
    return Failure;
  }

  static StringRef unquoted(StringRef Text) {
    return Text.starts_with("\"") && Text.ends_with("\"") ? Text.trim('"') : Text;
  }

  CommandOrigin Origin;
  bool IsStrict;
  bool IsAfterWerror = false;
  unsigned Depth = 0;
  unsigned NestedFiles = 0;
};

} // namespace

StringRef macroName(StringRef Definition) {
  return Definition.take_front(Definition.find_first_of("=("));
}

void CompileFlags::define(StringRef Macro) { Macros[macroName(Macro).str()] = Macro; }

void CompileFlags::undefine(StringRef Name) { Macros[Name.str()].clear(); }

std::vector<std::string> CompileFlags::definitions() const {
  std::vector<std::string> Definitions;
  for (const auto &[Name, Definition] : Macros)
    if (!Definition.empty())
      Definitions.push_back(Definition);
  return Definitions;
}

std::vector<std::string> CompileFlags::undefinedNames() const {
  std::vector<std::string> Names;
  for (const auto &[Name, Definition] : Macros)
    if (Definition.empty() && !Name.empty())
      Names.push_back(Name);
  return Names;
}

bool CompileFlags::definesOrUndefines(StringRef Name) const { return Macros.contains(Name.str()); }

void CompileFlags::append(const CompileFlags &Later) {
  append_range(Includes, Later.Includes);
  append_range(SystemIncludes, Later.SystemIncludes);
  append_range(ForcedIncludes, Later.ForcedIncludes);
  append_range(Others, Later.Others);
  for (const auto &[Name, Definition] : Later.Macros)
    Macros[Name] = Definition;
  if (!Later.CStandard.empty())
    CStandard = Later.CStandard;
  if (!Later.CxxStandard.empty())
    CxxStandard = Later.CxxStandard;
  if (Later.Lang)
    Lang = Later.Lang;
  if (Later.Architecture)
    Architecture = Later.Architecture;
  HasPerThreadStream |= Later.HasPerThreadStream;
}

Expected<CompileFlags> translateFlags(ArrayRef<std::string> Arguments, StringRef Folder,
                                      FlagSource Source, const Limits &FileLimits) {
  auto Locate = [&](StringRef Path) { return absolutePath(Path, Folder); };
  return translateFlags(Arguments, CommandOrigin{.Locate = Locate, .FileLimits = FileLimits},
                        Source);
}

Expected<CompileFlags> translateFlags(ArrayRef<std::string> Arguments, const CommandOrigin &Origin,
                                      FlagSource Source) {
  FlagTranslator Translator(Origin, /*IsStrict=*/Source == FlagSource::User);
  if (Error Failure = Translator.read(Arguments, Source))
    return Failure;
  return std::move(Translator.Result);
}

size_t invalidFlagIndex(ArrayRef<std::string> Arguments, StringRef Folder,
                        const Limits &FileLimits) {
  auto Locate = [&](StringRef Path) { return absolutePath(Path, Folder); };
  FlagTranslator Translator({.Locate = Locate, .FileLimits = FileLimits}, /*IsStrict=*/true);
  consumeError(Translator.read(Arguments, FlagSource::User));
  return Arguments.size() - Translator.ArgumentsLeft;
}

std::vector<std::string> splitAsShell(StringRef Text) {
  BumpPtrAllocator Storage;
  StringSaver Saver(Storage);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

std::optional<unsigned> parseArchitecture(StringRef Name) {
  (void)(Name.consume_front("sm_") || Name.consume_front("compute_") || Name.consume_front("lto_"));
  unsigned Number = 0;
  if (Name.consumeInteger(10, Number) || !is_contained({"", "a", "f"}, Name) || Number < 10 ||
      Number > 999)
    return std::nullopt;
  return Number;
}

} // namespace cudalint::flags
