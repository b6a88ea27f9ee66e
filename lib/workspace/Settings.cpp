#include "workspace/Settings.h"

#include "report/Report.h"
#include "support/Paths.h"
#include "support/Suggest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace cudalint::workspace {
namespace {

/// Adds descriptions in the API table's format.
Error addApi(StringRef Text, StringRef FileName, Settings &Filled) {
  if (!Filled.Table)
    Filled.Table = std::make_unique<api::Table>();
  Filled.ApiKey = digestOf(Filled.ApiKey, Text);
  return Filled.Table->add(Text, FileName);
}

Expected<std::string> readApiFile(StringRef Name, StringRef Folder, const Limits &Allowed) {
  Expected<std::string> Text = readSource(absolutePath(Name, Folder), Allowed.FileMegabytes);
  if (!Text)
    return createStringError("the API descriptions '" + Name + "' " + toString(Text.takeError()));
  return Text;
}

void addExclude(StringRef Pattern, StringRef Folder, Settings &Filled) {
  Filled.Excludes.add(Pattern.starts_with("./") ? Pattern.drop_front() : Pattern, Folder);
}

class SettingsReader {
public:
  SettingsReader(Settings &Filled, CheckList &Checks, std::string Name, const Limits &Allowed)
      : Filled(Filled), Checks(Checks), Allowed(Allowed), Name(std::move(Name)),
        Folder(sys::path::parent_path(Filled.Path)) {}

  Error read(StringRef Text) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Found, void *Context) {
          auto &Self = *static_cast<SettingsReader *>(Context);
          if (Self.SyntaxError.empty())
            Self.SyntaxError = Self.place(Found.getLoc()) + "not YAML: " + Found.getMessage().str();
        },
        this);
    yaml::Stream Stream(Text, Sources);
    Error Failure = readTop(Stream.begin()->getRoot());
    if (SyntaxError.empty())
      return Failure;
    consumeError(std::move(Failure));
    return createStringError(SyntaxError);
  }

private:
  struct Key {
    StringRef Name;
    std::function<Error(yaml::Node *)> Read;
  };

  Error readTop(yaml::Node *Top) {
    return readMap(Top, {{"checks",
                          [&](yaml::Node *Value) {
                            return readList(Value, [&](StringRef Globs) {
                              return applyCheckGlobs(Globs, Checks);
                            });
                          }},
                         {"exclude",
                          [&](yaml::Node *Value) {
                            return readList(Value, [&](StringRef Pattern) {
                              addExclude(Pattern, Folder, Filled);
                              return Error::success();
                            });
                          }},
                         {"flags", [&](yaml::Node *Value) { return readFlags(Value); }},
                         {"api", [&](yaml::Node *Value) { return readApi(Value); }},
                         {"baseline", [&](yaml::Node *Value) { return readBaseline(Value); }},
                         {"options", [&](yaml::Node *Value) { return readOptions(Value); }}});
  }

  Error readOptions(yaml::Node *Options) {
    lint::LintOptions &Lint = Filled.Lint;
    return readMap(
        Options,
        {{"arch", [&](yaml::Node *Value) { return readArchitecture(Value); }},
         {"all-statuses", [&](yaml::Node *Value) { return readSwitch(Value, Lint.AllStatuses); }},
         {"pageable-memory-access",
          [&](yaml::Node *Value) { return readSwitch(Value, Lint.PageableMemoryAccess); }},
         {"report-unused-nolint",
          [&](yaml::Node *Value) { return readSwitch(Value, Filled.ReportsUnusedNolint); }}});
  }

  Error readBaseline(yaml::Node *Value) {
    return readScalar(Value, [&](StringRef File) {
      Filled.Baseline = absolutePath(File, Folder);
      return Error::success();
    });
  }

  Error readArchitecture(yaml::Node *Value) {
    return readScalar(Value, [&](StringRef Text) -> Error {
      std::optional<unsigned> Target = flags::parseArchitecture(Text);
      if (!Target)
        return createStringError("'" + Text + "' is not a GPU architecture such as sm_90");
      Filled.Lint.Architecture = *Target;
      return Error::success();
    });
  }

  Error readSwitch(yaml::Node *Value, bool &Switch) {
    return readScalar(Value, [&](StringRef Text) -> Error {
      std::optional<bool> IsOn = yaml::parseBool(Text);
      if (!IsOn)
        return createStringError("expected true or false, not '" + Text + "'");
      Switch = *IsOn;
      return Error::success();
    });
  }

  /// An item may be a whole command line. The items are read together, as a flag may take the next
  /// for its value.
  Error readFlags(yaml::Node *Value) {
    std::vector<std::string> Words;
    std::vector<SMLoc> Places;
    if (Error Failure = readList(Value, [&](StringRef Item) {
          append_range(Words, flags::splitAsShell(Item));
          Places.resize(Words.size(), Current);
          return Error::success();
        }))
      return Failure;
    if (Error Failure = flags::translateFlags(Words, Folder, flags::FlagSource::User, Allowed)
                            .moveInto(Filled.Flags))
      return at(Places[flags::faultyFlag(Words, Folder, Allowed)], std::move(Failure));
    return Error::success();
  }

  /// Files of descriptions, or the descriptions themselves as a block.
  Error readApi(yaml::Node *Value) {
    auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(Value);
    if (Block) {
      // Blank lines put each description on its line of the file, for the table's errors.
      unsigned Line = Sources.getLineAndColumn(Block->getSourceRange().Start).first;
      return addApi(std::string(Line - 1, '\n') + Block->getValue().str(), Name, Filled);
    }
    std::vector<std::pair<std::string, std::string>> Texts;
    if (Error Failure = readList(Value, [&](StringRef File) {
          return readApiFile(File, Folder, Allowed).moveInto(Texts.emplace_back(File, "").second);
        }))
      return Failure;
    for (const auto &[File, Text] : Texts)
      if (Error Failure = addApi(Text, File, Filled))
        return Failure;
    return Error::success();
  }

  Error readMap(yaml::Node *Value, ArrayRef<Key> Keys) {
    if (!Value || isa<yaml::NullNode>(Value))
      return Error::success();
    SmallVector<StringRef> Names(map_range(Keys, std::mem_fn(&Key::Name)));
    std::string Expectation = "the keys here are " + join(Names, ", ");
    auto *Map = dyn_cast<yaml::MappingNode>(Value);
    if (!Map)
      return at(Value, "expected 'key: value'; " + Expectation);
    std::set<const Key *> Met;
    for (yaml::KeyValueNode &Entry : *Map) {
      const Key *Found = nullptr;
      if (Error Failure = readScalar(Entry.getKey(), [&](StringRef Text) -> Error {
            Found = find_if(Keys, [&](const Key &Known) { return Known.Name == Text; });
            if (Found == Keys.end())
              return createStringError("unknown key '" + Text + "'" +
                                       suggestion(Text, Names, "; " + Expectation));
            if (!Met.insert(Found).second)
              return createStringError("'" + Text + "' is given twice");
            return Error::success();
          }))
        return Failure;
      if (!Found)
        break;
      if (Error Failure = Found->Read(Entry.getValue()))
        return Failure;
    }
    return Error::success();
  }

  /// A single value stands for a list of one.
  Error readList(yaml::Node *Value, function_ref<Error(StringRef)> ReadItem) {
    auto *List = dyn_cast_or_null<yaml::SequenceNode>(Value);
    if (!List)
      return isa_and_nonnull<yaml::NullNode>(Value) ? Error::success()
                                                    : readScalar(Value, ReadItem);
    for (yaml::Node &Item : *List)
      if (Error Failure = readScalar(&Item, ReadItem))
        return Failure;
    return Error::success();
  }

  /// A null node follows a syntax error, which is reported in the end.
  Error readScalar(yaml::Node *Value, function_ref<Error(StringRef)> Read) {
    if (!Value)
      return Error::success();
    Current = Value->getSourceRange().Start;
    SmallString<64> Storage;
    if (auto *Plain = dyn_cast<yaml::ScalarNode>(Value))
      return at(Current, Read(Plain->getValue(Storage)));
    if (auto *Block = dyn_cast<yaml::BlockScalarNode>(Value))
      return at(Current, Read(Block->getValue()));
    return at(Value, isa<yaml::AliasNode>(Value) ? "a value that begins with '*' needs quotes"
                                                 : "expected a single value");
  }

  std::string place(SMLoc Where) const {
    if (!Sources.FindBufferContainingLoc(Where))
      return Name + ": ";
    return Name + ":" + utostr(Sources.getLineAndColumn(Where).first) + ": ";
  }

  Error at(SMLoc Where, Error Failure) const {
    return Failure ? createStringError(place(Where) + toString(std::move(Failure)))
                   : Error::success();
  }

  Error at(yaml::Node *Faulty, const Twine &Message) const {
    return at(Faulty->getSourceRange().Start, createStringError(Message));
  }

  Settings &Filled;
  CheckList &Checks;
  const Limits &Allowed;
  std::string Name;
  std::string Folder;
  SourceMgr Sources;
  /// Of the scalar being read.
  SMLoc Current;
  std::string SyntaxError;
};

Error readSettingsFile(StringRef Working, Settings &Filled, CheckList &Checks,
                       const Limits &Allowed) {
  std::string Name = report::relativePath(Filled.Path, Working);
  Expected<std::string> Text = readSource(Filled.Path, Allowed.FileMegabytes);
  if (!Text)
    return createStringError("the settings file '" + Name + "' " + toString(Text.takeError()));
  return SettingsReader(Filled, Checks, Name, Allowed).read(*Text);
}

} // namespace

const api::Table &Settings::table() const {
  if (Table)
    return *Table;
  // Read once in a process, since the language server makes a run for each edit.
  static const api::Table BuiltIn;
  return BuiltIn;
}

Expected<Settings> loadSettings(StringRef Path, const LintRequest &Request) {
  std::string Working = realPath(Request.Folder);
  Settings Result{Path.str()};
  CheckList Checks = defaultChecks();
  if (!Result.Path.empty())
    if (Error Failure = readSettingsFile(Working, Result, Checks, Request.PerFile))
      return Failure;

  for (const std::string &Globs : Request.Checks)
    if (Error Failure = applyCheckGlobs(Globs, Checks))
      return Failure;
  Result.Lint.Checks.assign(Checks.begin(), Checks.end());
  if (Request.Architecture)
    Result.Lint.Architecture = Request.Architecture;
  if (!Request.BaselineFile.empty())
    Result.Baseline = absolutePath(Request.BaselineFile, Working);
  if (!Request.UsesBaseline)
    Result.Baseline.clear();
  Result.ReportsUnusedNolint |= Request.ReportsUnusedNolint;
  for (const std::string &Pattern : Request.Excludes)
    addExclude(Pattern, Working, Result);
  for (const std::string &Name : Request.ApiFiles) {
    Expected<std::string> Text = readApiFile(Name, Working, Request.PerFile);
    if (Error Failure = Text ? addApi(*Text, Name, Result) : Text.takeError())
      return Failure;
  }
  Expected<flags::CompileFlags> Flags =
      flags::translateFlags(Request.Flags, Working, flags::FlagSource::User, Request.PerFile);
  if (!Flags)
    return Flags.takeError();
  Result.Flags.append(*Flags);
  const lint::LintOptions &Lint = Result.Lint;
  Result.AnalysisKey = digestOf(Lint.Checks, Lint.Architecture, Lint.PageableMemoryAccess,
                                Lint.AllStatuses, Result.ApiKey);
  return Result;
}

} // namespace cudalint::workspace
