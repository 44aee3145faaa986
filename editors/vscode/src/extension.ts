// The extension's entry point.

import * as vscode from "vscode";
import { isServed } from "./documents";
import { registerImpactCommands } from "./impact/commands";
import { Server } from "./server";
import { showStatus } from "./status";

let running: Server | undefined;

/** Registers the commands and the status item. The server starts with the first file that it serves. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("iac-ls", { log: true });
  const server = new Server(context.extensionPath, log);
  running = server;

  // Any JSON file activates us, for the sake of *.tf.json, so the server waits for a file of its own.
  const startFor = (document: vscode.TextDocument) => {
    if (isServed(document)) server.startOnce();
  };

  context.subscriptions.push(
    log,
    server,
    showStatus(server),
    registerImpactCommands(server, context.extensionUri),
    vscode.commands.registerCommand("iac-ls.restart", () => server.restart()),
    vscode.commands.registerCommand("iac-ls.showLog", () => log.show(true)),
    vscode.workspace.onDidOpenTextDocument(startFor),
  );

  for (const document of vscode.workspace.textDocuments) startFor(document);
}

/** Stops the server. */
export async function deactivate(): Promise<void> {
  await running?.stop();
}
