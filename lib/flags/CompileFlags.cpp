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

/// Files of flags may name each other, and flags for the host compiler may hold more of them.
constexpr unsigned MaxDepth = 16;
/// Files that each name the next several times would otherwise take exponential time.
constexpr unsigned MaxNestedFiles = 1000;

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
  /// Defines the row's macro, unless the value is `false`.
  Macro,
  HostFlags,
  FileOfFlags,
};

struct Row {
  /// Separated by spaces.
  StringLiteral Names;
  Takes Form;
  Effect Action;
  StringLiteral Macro = "";
};

constexpr Row Rows[] = {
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
    {"-optf --options-file", Takes::Value, Effect::FileOfFlags},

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

    // The rest mean nothing here. They are listed so that their values are not taken for flags,
    // and so that a user may paste a whole command line.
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

/// Warnings, optimisation, code generation, dependencies and linking.
bool isOfIdleFamily(StringRef Flag) {
  return Flag.starts_with("--W") || (Flag.size() > 1 && StringRef("WOgfmMlL").contains(Flag[1]));
}

/// Files are parsed with this system's headers, so code must not be told that it is on Windows.
bool announcesWindows(StringRef Macro) {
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

struct Match {
  const Row *Found = nullptr;
  StringRef Name;
  /// If it is in the same argument.
  std::optional<StringRef> Value;
};

std::vector<Match> listNames() {
  std::vector<Match> Names;
  for (const Row &Each : Rows)
    for (StringRef Name : split(Each.Names, ' '))
      Names.push_back({&Each, Name});
  return Names;
}

/// The row with the longest name that fits.
Match match(StringRef Argument) {
  static const std::vector<Match> Names = listNames();
  Match Best;
  for (const Match &Tried : Names) {
    StringRef Rest = Argument;
    if (Tried.Name.size() <= Best.Name.size() || !Rest.consume_front(Tried.Name))
      continue;
    if (Rest.empty())
      Best = Tried;
    else if (Tried.Found->Form != Takes::Nothing &&
             (Rest.consume_front("=") || Tried.Found->Form == Takes::JoinedValue))
      Best = {Tried.Found, Tried.Name, Rest};
  }
  return Best;
}

class Translator {
public:
  Translator(const CommandOrigin &Origin, bool IsStrict) : Origin(Origin), IsStrict(IsStrict) {}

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
        if (Error Failure = readFileOfFlags(Argument, Source))
          return Failure;
        continue;
      }
      Match Flag = match(Argument);
      if (!Flag.Found) {
        if (Source == FlagSource::User &&
            !(Argument.starts_with("-") && isOfIdleFamily(Argument)) && !IsAfterWerror)
          return unknownFlag(Argument);
        // nvcc's -Werror takes a value, and GCC's does not.
        IsAfterWerror = Argument == "-Werror";
        continue;
      }
      if (Flag.Found->Form != Takes::Nothing && !Flag.Value) {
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
  /// Of the command's own, with the one being read.
  size_t ArgumentsLeft = 0;

private:
  static Error unknownFlag(StringRef Argument) {
    SmallVector<StringRef, 0> Known;
    for (const Row &Listed : Rows)
      append_range(Known, split(Listed.Names, ' '));
    return createStringError("unknown compiler flag '" + Argument + "'" +
                             suggestion(Argument.split('=').first, Known));
  }

  Error apply(const Match &Flag, FlagSource Source) {
    StringRef Value = Flag.Value.value_or("");
    switch (Flag.Found->Action) {
    case Effect::Keep:
      Result.Others.push_back(Flag.Value ? (Flag.Name + "=" + Value).str() : Flag.Name.str());
      return Error::success();
    case Effect::Macro:
      if (Value != "false")
        Result.define(Flag.Found->Macro);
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
                  (Source == FlagSource::User && Flag.Found->Action != Effect::Define);
    for (const std::string &Item : IsList ? splitAsNvcc(Value) : std::vector{Value.str()})
      if (Error Failure = applyItem(Flag.Found->Action, Item, Source))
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
      if (!Origin.IsWindows || !announcesWindows(Item))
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
    case Effect::FileOfFlags:
      return readFileOfFlags(Item, Source);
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

  /// A build's file may be gone, as after `make clean`; the folders are then guessed.
  Error readFileOfFlags(StringRef Name, FlagSource Source) {
    if (Depth >= MaxDepth)
      return createStringError("the file of flags '" + Name + "' includes itself");
    if (Depth > 0 && ++NestedFiles > MaxNestedFiles)
      return createStringError("files of flags name each other more than " + Twine(MaxNestedFiles) +
                               " times");
    Expected<std::string> Text = readSource(Origin.Locate(Name), Origin.Allowed.FileMegabytes);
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
  std::vector<std::string> Defined;
  for (const auto &[Name, Definition] : Macros)
    if (!Definition.empty())
      Defined.push_back(Definition);
  return Defined;
}

std::vector<std::string> CompileFlags::undefinedNames() const {
  std::vector<std::string> Names;
  for (const auto &[Name, Definition] : Macros)
    if (Definition.empty() && !Name.empty())
      Names.push_back(Name);
  return Names;
}

bool CompileFlags::settles(StringRef Name) const { return Macros.contains(Name.str()); }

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
                                      FlagSource Source, const Limits &Allowed) {
  auto Locate = [&](StringRef Written) { return absolutePath(Written, Folder); };
  return translateFlags(Arguments, CommandOrigin{.Locate = Locate, .Allowed = Allowed}, Source);
}

Expected<CompileFlags> translateFlags(ArrayRef<std::string> Arguments, const CommandOrigin &Origin,
                                      FlagSource Source) {
  Translator Reader(Origin, /*IsStrict=*/Source == FlagSource::User);
  if (Error Failure = Reader.read(Arguments, Source))
    return Failure;
  return std::move(Reader.Result);
}

size_t faultyFlag(ArrayRef<std::string> Arguments, StringRef Folder, const Limits &Allowed) {
  auto Locate = [&](StringRef Written) { return absolutePath(Written, Folder); };
  Translator Reader({.Locate = Locate, .Allowed = Allowed}, /*IsStrict=*/true);
  consumeError(Reader.read(Arguments, FlagSource::User));
  return Arguments.size() - Reader.ArgumentsLeft;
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
