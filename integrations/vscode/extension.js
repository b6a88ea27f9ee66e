// Runs `cuda-lint lsp`, and shows its diagnostics and quick fixes.
"use strict";

const os = require("os");
const vscode = require("vscode");
const { Connection } = require("./connection");

const selector = ["cuda-cpp", "cuda", "c", "cpp", "java", "python"].map((language) => ({
  language,
  scheme: "file",
}));
// What the server reads besides the open documents.
const watchedFiles = "**/{.cuda-lint.yaml,compile_commands.json,*.{cu,cuh,h,hpp,c,cc,cpp}}";

let diagnostics, log;
// The connection to the running server, and the same once it is ready for documents.
let connection, server;

const isSource = (document) => vscode.languages.match(selector, document) > 0;
const identify = (document) => ({ uri: document.uri.toString(), version: document.version });
const toRange = ({ start, end }) =>
  new vscode.Range(start.line, start.character, end.line, end.character);
const fromPosition = ({ line, character }) => ({ line, character });

function toDiagnostic(item) {
  // The protocol counts severities from 1, and VS Code from 0.
  const result = new vscode.Diagnostic(toRange(item.range), item.message, item.severity - 1);
  result.source = item.source;
  result.code = item.codeDescription
    ? { value: item.code, target: vscode.Uri.parse(item.codeDescription.href) }
    : item.code;
  result.relatedInformation = item.relatedInformation?.map(
    ({ location, message }) =>
      new vscode.DiagnosticRelatedInformation(
        new vscode.Location(vscode.Uri.parse(location.uri), toRange(location.range)),
        message,
      ),
  );
  return result;
}

function toCodeAction(item) {
  const action = new vscode.CodeAction(item.title, vscode.CodeActionKind.QuickFix);
  action.isPreferred = item.isPreferred;
  action.diagnostics = item.diagnostics.map(toDiagnostic);
  action.edit = new vscode.WorkspaceEdit();
  for (const [uri, edits] of Object.entries(item.edit.changes)) {
    for (const edit of edits) {
      action.edit.replace(vscode.Uri.parse(uri), toRange(edit.range), edit.newText);
    }
  }
  return action;
}

async function provideCodeActions(document, range) {
  const actions = await server?.request("textDocument/codeAction", {
    textDocument: identify(document),
    range: { start: fromPosition(range.start), end: fromPosition(range.end) },
    context: { diagnostics: [] },
  });
  return actions?.map(toCodeAction);
}

function notification(method, params) {
  if (method === "textDocument/publishDiagnostics") {
    diagnostics.set(vscode.Uri.parse(params.uri), params.diagnostics.map(toDiagnostic));
  } else if (method === "window/showMessage") {
    vscode.window.showWarningMessage(params.message);
  }
}

async function reportFailure(program, error) {
  server = undefined;
  diagnostics.clear();
  const advice =
    process.platform === "linux"
      ? "Install cuda-lint, or give its place in the setting cuda-lint.path."
      : "It runs only on Linux: open the folder in WSL, in a container or over SSH.";
  const message =
    error.code === "ENOENT"
      ? `The program '${program}' was not found, so CUDA code is not checked. ${advice}`
      : `'${program}' has stopped, so CUDA code is not checked: ${error.message}`;
  const choice = await vscode.window.showErrorMessage(message, "Open settings", "Try again");
  if (choice === "Open settings") {
    vscode.commands.executeCommand("workbench.action.openSettings", "cuda-lint");
  } else if (choice === "Try again") {
    start();
  }
}

function open(document) {
  if (!isSource(document)) return;
  server?.notify("textDocument/didOpen", {
    textDocument: { ...identify(document), languageId: "cuda", text: document.getText() },
  });
}

function tell(method, document, params) {
  if (isSource(document)) server?.notify(method, { textDocument: identify(document), ...params });
}

function stop() {
  connection?.close();
  connection = server = undefined;
}

async function start() {
  stop();
  diagnostics.clear();
  const settings = vscode.workspace.getConfiguration("cuda-lint");
  const program = (settings.get("path") || "cuda-lint").replace(/^~(?=\/)/, os.homedir());
  const root = vscode.workspace.workspaceFolders?.[0]?.uri;
  const started = new Connection(program, ["lsp", ...settings.get("args")], root?.fsPath, {
    notification,
    log: (text) => log.append(text),
    failed: (error) => reportFailure(program, error),
  });
  connection = started;
  const reply = await started.request("initialize", {
    processId: process.pid,
    rootUri: root?.toString() ?? null,
    capabilities: {},
  });
  if (!reply || connection !== started) return;
  server = started;
  vscode.workspace.textDocuments.forEach(open);
}

function activate(context) {
  const { languages, workspace } = vscode;
  diagnostics = languages.createDiagnosticCollection("cuda-lint");
  log = vscode.window.createOutputChannel("cuda-lint");
  const watcher = workspace.createFileSystemWatcher(watchedFiles);
  const onDiskChange = () => server?.notify("workspace/didChangeWatchedFiles", { changes: [] });
  context.subscriptions.push(
    diagnostics,
    log,
    watcher,
    watcher.onDidCreate(onDiskChange),
    watcher.onDidChange(onDiskChange),
    watcher.onDidDelete(onDiskChange),
    workspace.onDidOpenTextDocument(open),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0 || !isSource(document)) return;
      tell("textDocument/didChange", document, { contentChanges: [{ text: document.getText() }] });
    }),
    workspace.onDidSaveTextDocument((document) => tell("textDocument/didSave", document)),
    workspace.onDidCloseTextDocument((document) => tell("textDocument/didClose", document)),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("cuda-lint")) start();
    }),
    vscode.commands.registerCommand("cuda-lint.restart", start),
    languages.registerCodeActionsProvider(
      selector,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
  );
  start();
}

module.exports = { activate, deactivate: stop };
