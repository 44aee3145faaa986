// Which files the server gets.

import { existsSync } from "node:fs";
import * as vscode from "vscode";

const FILE_PATTERNS = [
  "**/*.{tf,tofu,tfvars,hcl}",
  "**/*.{tf,tofu,tfvars,tftest,tofutest}.json",
  "**/terragrunt.hcl.json",
];

/** One of these starts the server before any is opened. Other `.hcl` files may belong to other tools. */
const CONFIGURATION_NAMES = [
  "*.tf",
  "*.tofu",
  "*.tf.json",
  "*.tofu.json",
  "*.tfcomponent.hcl",
  "*.tfstack.hcl",
  "terragrunt.hcl",
  "terragrunt.hcl.json",
  "terragrunt.stack.hcl",
];
const CONFIGURATION_FILES = `**/{${CONFIGURATION_NAMES.join(",")}}`;

/** A file goes by its name, because its language id depends on which extension wins the file association. */
export const DOCUMENT_SELECTOR = [
  ...FILE_PATTERNS.map((pattern) => ({ scheme: "file", pattern })),
  ...["terraform", "opentofu"].map((language) => ({ scheme: "untitled", language })),
];

/** Whether the server gets this document. */
export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENT_SELECTOR, document) > 0;
}

/** Calls `listener` when a file for the server is open or in the workspace, now or later. */
export function onNeedForServer(listener: () => void): vscode.Disposable {
  const notifyIfServed = (document: vscode.TextDocument) => {
    if (isServed(document)) listener();
  };
  for (const document of vscode.workspace.textDocuments) notifyIfServed(document);

  void vscode.workspace.findFiles(CONFIGURATION_FILES, "**/node_modules/**", 1).then((found) => {
    if (found.length > 0) listener();
  });

  const watcher = vscode.workspace.createFileSystemWatcher(CONFIGURATION_FILES, false, true, true);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(listener),
    vscode.workspace.onDidOpenTextDocument(notifyIfServed),
  );
}

/** The tabs that outlived their files. To a server that has just started, they look like new files. */
export function removedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    (document) => isServed(document) && !document.isUntitled && !document.isDirty && !existsSync(document.fileName),
  );
}

/** The protocol cannot ask for links again, but VS Code does so whenever a provider of them comes or goes. */
export function refreshLinks(): void {
  vscode.languages.registerDocumentLinkProvider(DOCUMENT_SELECTOR, { provideDocumentLinks: () => [] }).dispose();
}
