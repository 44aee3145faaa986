// The command that downloads remote modules. The server sees them arrive in the cache by itself.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { messageOf, SHOW_LOG, showError } from "./errors";
import type { Server } from "./server";
import { SECTION } from "./settings";

const MANAGE_TRUST = { title: "Manage Workspace Trust", command: "workbench.trust.manage" };

/** Registers `iac-ls.fetch`. */
export function registerFetch(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  return vscode.commands.registerCommand("iac-ls.fetch", async () => {
    // It contacts the hosts that the workspace names, with the user's credentials for them.
    if (!vscode.workspace.isTrusted) {
      void showError("Modules are fetched only in a workspace that you trust.", MANAGE_TRUST);
      return;
    }

    const paths = pathsToFetch();
    if (paths.length === 0) {
      void vscode.window.showInformationMessage("Open a folder, or a file of a module or a Terragrunt unit, first.");
      return;
    }

    const progress = { location: vscode.ProgressLocation.Notification, title: "Fetching modules", cancellable: true };
    try {
      await vscode.window.withProgress(progress, (_, token) => fetch(server.program(), paths, log, token));
    } catch (error) {
      void showError(messageOf(error));
    }
  });
}

function pathsToFetch(): string[] {
  const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri);
  const uris = folders ?? vscode.window.visibleTextEditors.map(({ document }) => document.uri);

  return uris.filter(({ scheme }) => scheme === "file").map(({ fsPath }) => fsPath);
}

async function fetch(
  program: string,
  paths: string[],
  log: vscode.LogOutputChannel,
  token: vscode.CancellationToken,
): Promise<void> {
  const engine = vscode.workspace.getConfiguration(SECTION).get<string>("engine", "auto");
  const flags = engine === "auto" ? [] : [`--engine=${engine}`];

  const child = spawn(program, ["fetch", "--update", ...flags, "--", ...paths], {
    cwd: homedir(),
    stdio: ["ignore", "ignore", "pipe"],
  });
  token.onCancellationRequested(() => child.kill());

  let summary = "";
  createInterface(child.stderr).on("line", (line) => {
    log.info(line);
    summary = line;
  });
  await once(child, "close");

  if (token.isCancellationRequested) return;
  if (child.exitCode === 0) void vscode.window.showInformationMessage(summary);
  else void showError(summary, SHOW_LOG);
}
