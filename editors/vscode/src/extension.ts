// The extension's entry point.

import * as vscode from "vscode";
import { Choices } from "./context/choices";
import { registerContextCommands } from "./context/commands";
import { onNeedForServer } from "./documents";
import { registerFetch } from "./fetch";
import { registerImpactCommands } from "./impact/commands";
import { showMarkers } from "./preview/markers";
import { registerPreviewView } from "./preview/view";
import { registerRootsView } from "./roots/view";
import { Server } from "./server";
import { Settings } from "./settings";
import { showStatus } from "./status";

let running: Server | undefined;

/** Registers the commands and the status item. The server starts once there is a file for it. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("iac-ls", { log: true });
  const choices = new Choices(context.workspaceState);
  const server = new Server(context.extensionPath, log, new Settings(choices, log));
  running = server;

  context.subscriptions.push(
    log,
    choices,
    server,
    showStatus(server),
    registerImpactCommands(server, context.extensionUri),
    registerContextCommands(server, choices),
    registerFetch(server, log),
    showMarkers(server),
    registerPreviewView(server),
    registerRootsView(server),
    vscode.commands.registerCommand("iac-ls.restart", () => server.restart()),
    vscode.commands.registerCommand("iac-ls.showLog", () => log.show(true)),
    onNeedForServer(() => server.startOnce()),
  );
}

/** Stops the server. */
export async function deactivate(): Promise<void> {
  await running?.stop();
}
