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
Error addApi(StringRef Text, StringRef FileName, Settings &Result) {
  if (!Result.Table)
    Result.Table = std::make_unique<api::Table>();
  Result.ApiKey = digestOf(Result.ApiKey, Text);
  return Result.Table->add(Text, FileName);
}

Expected<std::string> readApiFile(StringRef Name, StringRef Folder, const Limits &FileLimits) {
  Expected<std::string> Text = readSource(absolutePath(Name, Folder), FileLimits.FileMegabytes);
  if (!Text)
    return createStringError("the API descriptions '" + Name + "' " + toString(Text.takeError()));
  return Text;
}

void addExclude(StringRef Pattern, StringRef Folder, Settings &Result) {
  Result.Excludes.add(Pattern.starts_with("./") ? Pattern.drop_front() : Pattern, Folder);
}

class SettingsReader {
public:
  SettingsReader(Settings &Result, CheckList &Checks, std::string Name, const Limits &FileLimits)
      : Result(Result), Checks(Checks), FileLimits(FileLimits), Name(std::move(Name)),
        Folder(sys::path::parent_path(Result.Path)) {}

  Error read(StringRef Text) {
    Sources.setDiagHandler(
        [](const SMDiagnostic &Diagnostic, void *Context) {
          auto &Self = *static_cast<SettingsReader *>(Context);
          if (Self.SyntaxError.empty())
            Self.SyntaxError = Self.locationPrefix(Diagnostic.getLoc()) +
                               "not YAML: " + Diagnostic.getMessage().str();
        },
        this);
    yaml::Stream Stream(Text, Sources);
    Error Failure = readRoot(Stream.begin()->getRoot());
    if (SyntaxError.empty())
      return Failure;
    consumeError(std::move(Failure));
    return createStringError(SyntaxError);
  }

private:
  struct KeyHandler {
    StringRef Name;
    std::function<Error(yaml::Node *)> Read;
  };

  Error readRoot(yaml::Node *Root) {
    return readMap(Root, {{"checks",
                           [&](yaml::Node *Value) {
                             return readList(Value, [&](StringRef Globs) {
                               return applyCheckGlobs(Globs, Checks);
                             });
                           }},
                          {"severity", [&](yaml::Node *Value) { return readSeverities(Value); }},
                          {"exclude",
                           [&](yaml::Node *Value) {
                             return readList(Value, [&](StringRef Pattern) {
                               addExclude(Pattern, Folder, Result);
                               return Error::success();
                             });
                           }},
                          {"flags", [&](yaml::Node *Value) { return readFlags(Value); }},
                          {"api", [&](yaml::Node *Value) { return readApi(Value); }},
                          {"baseline", [&](yaml::Node *Value) { return readBaseline(Value); }},
                          {"options", [&](yaml::Node *Value) { return readOptions(Value); }}});
  }

  Error readOptions(yaml::Node *Options) {
    lint::LintOptions &Lint = Result.Lint;
    return readMap(
        Options,
        {{"arch", [&](yaml::Node *Value) { return readArchitecture(Value); }},
         {"all-statuses", [&](yaml::Node *Value) { return readBool(Value, Lint.AllStatuses); }},
         {"pageable-memory-access",
          [&](yaml::Node *Value) { return readBool(Value, Lint.PageableMemoryAccess); }},
         {"report-unused-nolint",
          [&](yaml::Node *Value) { return readBool(Value, Result.ReportsUnusedNolint); }}});
  }

  Error readSeverities(yaml::Node *Value) {
    if (!Value || isa<yaml::NullNode>(Value))
      return Error::success();
    auto *Map = dyn_cast<yaml::MappingNode>(Value);
    if (!Map)
      return errorAt(Value, "expected 'CHECK: error' or 'CHECK: warning'");
    for (yaml::KeyValueNode &Entry : *Map) {
      std::string Glob;
      if (Error Failure = readScalar(Entry.getKey(), [&](StringRef Text) {
            Glob = Text;
            return Error::success();
          }))
        return Failure;
      if (Error Failure = readScalar(Entry.getValue(), [&](StringRef Level) {
            return applySeverity(Glob, Level, Result.Levels);
          }))
        return Failure;
    }
    return Error::success();
  }

  Error readBaseline(yaml::Node *Value) {
    return readScalar(Value, [&](StringRef File) {
      Result.Baseline = absolutePath(File, Folder);
      return Error::success();
    });
  }

  Error readArchitecture(yaml::Node *Value) {
    return readScalar(Value, [&](StringRef Text) -> Error {
      std::optional<unsigned> Target = flags::parseArchitecture(Text);
      if (!Target)
        return createStringError("'" + Text + "' is not a GPU architecture such as sm_90");
      Result.Lint.Architecture = *Target;
      return Error::success();
    });
  }

  Error readBool(yaml::Node *Value, bool &Switch) {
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
    std::vector<SMLoc> Locations;
    if (Error Failure = readList(Value, [&](StringRef Item) {
          append_range(Words, flags::splitAsShell(Item));
          Locations.resize(Words.size(), CurrentLoc);
          return Error::success();
        }))
      return Failure;
    if (Error Failure = flags::translateFlags(Words, Folder, flags::FlagSource::User, FileLimits)
                            .moveInto(Result.Flags))
      return errorAt(Locations[flags::invalidFlagIndex(Words, Folder, FileLimits)],
                     std::move(Failure));
    return Error::success();
  }

  /// Files of descriptions, or the descriptions themselves as a block.
  Error readApi(yaml::Node *Value) {
    auto *Block = dyn_cast_or_null<yaml::BlockScalarNode>(Value);
    if (Block) {
      // Leading blank lines make the line numbers in the table's errors match the settings file.
      unsigned Line = Sources.getLineAndColumn(Block->getSourceRange().Start).first;
      return addApi(std::string(Line - 1, '\n') + Block->getValue().str(), Name, Result);
    }
    std::vector<std::pair<std::string, std::string>> Texts;
    if (Error Failure = readList(Value, [&](StringRef File) {
          return readApiFile(File, Folder, FileLimits)
              .moveInto(Texts.emplace_back(File, "").second);
        }))
      return Failure;
    for (const auto &[File, Text] : Texts)
      if (Error Failure = addApi(Text, File, Result))
        return Failure;
    return Error::success();
  }

  Error readMap(yaml::Node *Value, ArrayRef<KeyHandler> Keys) {
    if (!Value || isa<yaml::NullNode>(Value))
      return Error::success();
    SmallVector<StringRef> Names(map_range(Keys, std::mem_fn(&KeyHandler::Name)));
    std::string Expectation = "the keys here are " + join(Names, ", ");
    auto *Map = dyn_cast<yaml::MappingNode>(Value);
    if (!Map)
      return errorAt(Value, "expected 'key: value'; " + Expectation);
    std::set<const KeyHandler *> SeenKeys;
    for (yaml::KeyValueNode &Entry : *Map) {
      const KeyHandler *Handler = nullptr;
      if (Error Failure = readScalar(Entry.getKey(), [&](StringRef Text) -> Error {
            Handler =
                find_if(Keys, [&](const KeyHandler &Candidate) { return Candidate.Name == Text; });
            if (Handler == Keys.end())
              return createStringError("unknown key '" + Text + "'" +
                                       suggestion(Text, Names, "; " + Expectation));
            if (!SeenKeys.insert(Handler).second)
              return createStringError("'" + Text + "' is given twice");
            return Error::success();
          }))
        return Failure;
      if (!Handler)
        break;
      if (Error Failure = Handler->Read(Entry.getValue()))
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
    CurrentLoc = Value->getSourceRange().Start;
    SmallString<64> Storage;
    if (auto *Plain = dyn_cast<yaml::ScalarNode>(Value))
      return errorAt(CurrentLoc, Read(Plain->getValue(Storage)));
    if (auto *Block = dyn_cast<yaml::BlockScalarNode>(Value))
      return errorAt(CurrentLoc, Read(Block->getValue()));
    return errorAt(Value, isa<yaml::AliasNode>(Value) ? "a value that begins with '*' needs quotes"
                                                      : "expected a single value");
  }

  std::string locationPrefix(SMLoc Where) const {
    if (!Sources.FindBufferContainingLoc(Where))
      return Name + ": ";
    return Name + ":" + utostr(Sources.getLineAndColumn(Where).first) + ": ";
  }

  Error errorAt(SMLoc Where, Error Failure) const {
    return Failure ? createStringError(locationPrefix(Where) + toString(std::move(Failure)))
                   : Error::success();
  }

  Error errorAt(yaml::Node *Node, const Twine &Message) const {
    return errorAt(Node->getSourceRange().Start, createStringError(Message));
  }

  Settings &Result;
  CheckList &Checks;
  const Limits &FileLimits;
  std::string Name;
  std::string Folder;
  SourceMgr Sources;
  /// The location of the scalar being read.
  SMLoc CurrentLoc;
  std::string SyntaxError;
};

Error readSettingsFile(StringRef WorkingFolder, Settings &Result, CheckList &Checks,
                       const Limits &FileLimits) {
  std::string Name = report::relativePath(Result.Path, WorkingFolder);
  Expected<std::string> Text = readSource(Result.Path, FileLimits.FileMegabytes);
  if (!Text)
    return createStringError("the settings file '" + Name + "' " + toString(Text.takeError()));
  return SettingsReader(Result, Checks, Name, FileLimits).read(*Text);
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
  std::string WorkingFolder = realPath(Request.Folder);
  Settings Result{Path.str()};
  CheckList Checks = defaultChecks();
  if (!Result.Path.empty())
    if (Error Failure = readSettingsFile(WorkingFolder, Result, Checks, Request.PerFile))
      return Failure;

  for (const std::string &Globs : Request.Checks)
    if (Error Failure = applyCheckGlobs(Globs, Checks))
      return Failure;
  Result.Lint.Checks.assign(Checks.begin(), Checks.end());
  for (const std::string &Items : Request.Severities)
    if (Error Failure = applySeverityList(Items, Result.Levels))
      return Failure;
  if (Request.Architecture)
    Result.Lint.Architecture = Request.Architecture;
  if (!Request.BaselineFile.empty())
    Result.Baseline = absolutePath(Request.BaselineFile, WorkingFolder);
  if (!Request.UsesBaseline)
    Result.Baseline.clear();
  Result.ReportsUnusedNolint |= Request.ReportsUnusedNolint;
  for (const std::string &Pattern : Request.Excludes)
    addExclude(Pattern, WorkingFolder, Result);
  for (const std::string &Name : Request.ApiFiles) {
    Expected<std::string> Text = readApiFile(Name, WorkingFolder, Request.PerFile);
    if (Error Failure = Text ? addApi(*Text, Name, Result) : Text.takeError())
      return Failure;
  }
  Expected<flags::CompileFlags> Flags =
      flags::translateFlags(Request.Flags, WorkingFolder, flags::FlagSource::User, Request.PerFile);
  if (!Flags)
    return Flags.takeError();
  Result.Flags.append(*Flags);
  const lint::LintOptions &Lint = Result.Lint;
  Result.AnalysisKey = digestOf(Lint.Checks, Lint.Architecture, Lint.PageableMemoryAccess,
                                Lint.AllStatuses, Result.ApiKey);
  return Result;
}

} // namespace cudalint::workspace
