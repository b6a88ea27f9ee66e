#include "lsp/Server.h"

#include "driver/Run.h"
#include "lsp/Input.h"
#include "lsp/Presenter.h"
#include "report/JsonText.h"
#include "support/Paths.h"
#include "workspace/Tree.h"

#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;
using namespace llvm::lsp;

namespace cudalint::lsp {
namespace {

/// At a pause this long in the typing, the disk is looked at again.
constexpr int PauseMilliseconds = 1000;
/// The protocol's `MessageType.Warning`.
constexpr int WarningMessage = 2;

/// LLVM's `InitializeParams` lacks the workspace.
struct Initialization {
  /// Empty if the client has none.
  std::string Folder;
};

bool fromJSON(const json::Value &Given, Initialization &Read, json::Path Where) {
  json::ObjectMapper Keys(Given, Where);
  if (!Keys)
    return false;
  if (std::optional<StringRef> Root = Given.getAsObject()->getString("rootUri"))
    if (std::optional<URIForFile> Uri = expectedToOptional(URIForFile::fromURI(*Root)))
      Read.Folder = realPath(Uri->file());
  return true;
}

/// LLVM's `CodeActionParams` refuses diagnostics that other servers may well send.
struct FixQuery {
  TextDocumentIdentifier Document;
  Range Selection;
};

bool fromJSON(const json::Value &Given, FixQuery &Read, json::Path Where) {
  json::ObjectMapper Keys(Given, Where);
  return Keys && Keys.map("textDocument", Read.Document) && Keys.map("range", Read.Selection);
}

std::string pathOf(const URIForFile &Uri) { return realPath(Uri.file()); }

/// One thread does everything: messages are handled between runs, and from within a run while it
/// waits for its workers.
class Server final : RunObserver {
public:
  Server(const workspace::LintRequest &Base, std::unique_ptr<Input> Source)
      : Base(Base), In(*Source), Transport(std::move(Source), outs()) {
    Handler.method("initialize", this, &Server::onInitialize);
    Handler.method("shutdown", this, &Server::onShutdown);
    Handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    Handler.notification("textDocument/didOpen", this, &Server::onOpen);
    Handler.notification("textDocument/didChange", this, &Server::onChange);
    Handler.notification("textDocument/didClose", this, &Server::onClose);
    Handler.notification("textDocument/didSave", this, &Server::onDiskChange);
    Handler.notification("workspace/didChangeWatchedFiles", this, &Server::onDiskChange);
  }

  Error run() {
    while (!IsOver) {
      if (std::string Path = Open.nextStale(); !Path.empty() && !IsShutDown)
        lint(Path);
      else if (HasDiskChanged || !Runs.hasTrustedDisk())
        handleMessages(/*Patience=*/-1);
      else if (!handleMessages(PauseMilliseconds))
        lookAgain();
    }
    return IsShutDown ? Error::success()
                      : createStringError("the client left without asking for a shutdown");
  }

private:
  void lookAgain() {
    onDiskChange({});
    UnaskedRevision = Open.revision();
  }

  /// Returns whether anything came.
  bool handleMessages(int Patience = 0) {
    if (IsOver)
      return false;
    bool HasCome = In.receive(Patience);
    // The transport succeeds on `exit`, and fails when the messages run out.
    bool HasExited = !errorToBool(Transport.run(Handler));
    IsOver = HasExited || In.isClosed();
    answerQueries();
    return HasCome;
  }

  void lint(const std::string &Path) {
    workspace::LintRequest Request = Base;
    Request.Folder = Root.empty() ? sys::path::parent_path(Path).str() : Root;
    Request.Paths = {Path};
    Request.Unsaved = Open.texts();
    // A list is shorter with like faults folded into one, but an editor underlines each.
    Request.FoldsRepeats = false;
    Running = {Open.revision(), /*IsFirst=*/!Open.find(Path)->Coverage};

    if (std::exchange(HasDiskChanged, false))
      Runs.forget();
    report::Report Result;
    if (Expected<driver::Outcome> Outcome = Runs.run(Request))
      Result = std::move(Outcome->Report);
    else
      Result.Files = {{Path, report::FileStatus::Failed, toString(Outcome.takeError())}};

    handleMessages();
    if (IsOver || IsShutDown || Open.revision() != Running.Revision)
      return;
    Open.accept(Path, std::move(Result));
    publish(Running.Revision == UnaskedRevision ? "" : Path);
    answerQueries();
  }

  void warn(const Twine &Message) override {
    if (Warnings.insert(Message.str()).second)
      Transport.notify("window/showMessage",
                       json::Object{{"type", WarningMessage},
                                    {"message", report::validUtf8("cuda-lint: " + Message.str())}});
  }

  /// A document's first run is let finish, as it builds the headers that make the later ones fast.
  bool isCancelled() override {
    handleMessages();
    return IsOver || IsShutDown || (Open.revision() != Running.Revision && !Running.IsFirst);
  }

  /// Sends the diagnostics of `Changed`, and of each other file where they are not what they were.
  void publish(StringRef Changed) {
    Presenter Show = presenter();
    auto ByFile = Open.findings(/*IncludesStale=*/true);
    for (const std::string &Path : make_first_range(Published))
      ByFile.try_emplace(Path);
    for (const auto &[Path, Findings] : ByFile) {
      if (Open.isStale(Path))
        continue;
      json::Array Diagnostics;
      for (const report::Finding *Found : Findings)
        Diagnostics.push_back(Show.diagnostic(*Found));
      json::Object Message{{"uri", Show.uriOf(Path)}};
      if (const Workspace::Document *Shown = Open.find(Path)) {
        Message["version"] = Shown->Version;
        if (std::optional<json::Object> Gap = Presenter::gap(*Shown->Coverage))
          Diagnostics.push_back(std::move(*Gap));
      }
      if (std::exchange(Published[Path], Diagnostics) == Diagnostics && Path != Changed)
        continue;
      Message["diagnostics"] = std::move(Diagnostics);
      Transport.notify("textDocument/publishDiagnostics", std::move(Message));
    }
  }

  /// A query waits for its document's run, since the edits for an older text would garble it.
  void answerQueries() {
    for (auto &[Query, Reply] : std::exchange(Queries, {}))
      if (IsShutDown || !Open.isStale(pathOf(Query.Document.uri)))
        Reply(quickFixes(Query));
      else
        Queries.emplace_back(std::move(Query), std::move(Reply));
  }

  json::Value quickFixes(const FixQuery &Query) const {
    Presenter Show = presenter();
    auto ByFile = Open.findings(/*IncludesStale=*/false);
    json::Array Actions;
    for (const report::Finding *Found : ByFile[pathOf(Query.Document.uri)]) {
      Range Shown = Show.shownRange(Found->Where);
      if (Shown.start.line <= Query.Selection.end.line &&
          Query.Selection.start.line <= Shown.end.line)
        for (const report::Fix &Remedy : Found->Fixes)
          Actions.push_back(Show.quickFix(*Found, Remedy));
    }
    return Actions;
  }

  /// An editor also opens the toolkit's and the system's headers, to show a declaration.
  bool isUsersSource(StringRef Path) const {
    std::optional<flags::CudaToolkit> Toolkit =
        expectedToOptional(flags::findToolkit(Base.ResourceDir));
    return !(Toolkit && Toolkit->owns(Path)) &&
           !is_contained({FileKind::Other, FileKind::Ptx}, kindOf(Path));
  }

  Presenter presenter() const { return {Open, joinPath(Base.ResourceDir, "checks")}; }

  void onInitialize(const Initialization &Given, Callback<json::Value> Reply) {
    Root = Given.Folder;
    json::Object Sync{{"openClose", true},
                      {"change", static_cast<int>(TextDocumentSyncKind::Full)},
                      {"save", true}};
    json::Object Abilities{
        {"textDocumentSync", std::move(Sync)},
        {"codeActionProvider", json::Object{{"codeActionKinds", json::Array{"quickfix"}}}}};
    Reply(json::Object{{"capabilities", std::move(Abilities)},
                       {"serverInfo", json::Object{{"name", "cuda-lint"}}}});
  }

  void onShutdown(const NoParams &, Callback<std::nullptr_t> Reply) {
    IsShutDown = true;
    answerQueries();
    Reply(nullptr);
  }

  void onCodeAction(const FixQuery &Query, Callback<json::Value> Reply) {
    Queries.emplace_back(Query, std::move(Reply));
  }

  void onOpen(const DidOpenTextDocumentParams &Given) {
    const TextDocumentItem &Item = Given.textDocument;
    if (isUsersSource(pathOf(Item.uri)))
      Open.setText(pathOf(Item.uri), Item.uri.uri(), Item.version, Item.text);
  }

  void onChange(const DidChangeTextDocumentParams &Given) {
    const URIForFile &Uri = Given.textDocument.uri;
    if (!Open.find(pathOf(Uri)) || Given.contentChanges.empty())
      return;
    if (Given.contentChanges.back().range)
      return Logger::error("a change to {0} has a range, but must be the whole text", Uri.uri());
    // The places that waiting queries name are those of the older text.
    answerQueries();
    for (auto &[Query, Reply] : std::exchange(Queries, {}))
      Reply(make_error<LSPError>("the text has changed", ErrorCode::ContentModified));
    Open.setText(pathOf(Uri), Uri.uri(), Given.textDocument.version,
                 Given.contentChanges.back().text);
  }

  void onClose(const DidCloseTextDocumentParams &Given) {
    const URIForFile &Uri = Given.textDocument.uri;
    if (!Open.find(pathOf(Uri)))
      return;
    Open.close(pathOf(Uri));
    // The editor's name for the file is forgotten with it, so it is used one last time here.
    Published.erase(pathOf(Uri));
    Transport.notify("textDocument/publishDiagnostics",
                     json::Object{{"uri", Uri}, {"diagnostics", json::Array()}});
    publish("");
  }

  void onDiskChange(const NoParams &) {
    HasDiskChanged = true;
    Open.makeAllStale();
  }

  const workspace::LintRequest &Base;
  Input &In;
  JSONTransport Transport;
  MessageHandler Handler{Transport};

  std::string Root;
  Workspace Open;
  driver::Runner Runs{*this};
  bool HasDiskChanged = false;
  /// The client awaits nothing from the runs for this one, so it is told only of changes.
  uint64_t UnaskedRevision = 0;
  /// What the client was last sent, by path.
  std::map<std::string, json::Array> Published;
  std::vector<std::pair<FixQuery, Callback<json::Value>>> Queries;
  struct {
    uint64_t Revision = 0;
    bool IsFirst = false;
  } Running;
  /// Those that the client has been shown.
  StringSet<> Warnings;
  bool IsShutDown = false;
  bool IsOver = false;
};

} // namespace

Error serve(const workspace::LintRequest &Base) {
  return Server(Base, std::make_unique<Input>(STDIN_FILENO, Base.PerFile.FileMegabytes)).run();
}

} // namespace cudalint::lsp
