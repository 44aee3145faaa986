// Reads the user's settings.

import * as vscode from "vscode";
import type { Shell } from "./protocol";
import { shellOf } from "./shell";

/** The section of the settings that is ours. */
export const SECTION = "iac-ls";

const PASSED_UNCHANGED = [
  "engine",
  "varFiles",
  "schemaFile",
  "codeLens",
  "inlayHints",
  "semanticTokens",
  "companionMode",
];

/** The settings as the server should see them. They never reach it by another way. */
export function serverSettings(): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const shell = settings.get<string>("shell", "auto");

  return {
    ...Object.fromEntries(PASSED_UNCHANGED.map((name) => [name, settings.get(name)])),
    shell: shell === "auto" ? (terminalShell() ?? shell) : shell,
    // It runs the workspace's provider binaries, so the user's consent covers only workspaces that they trust.
    fetchSchemas: vscode.workspace.isTrusted && settings.get<boolean>("fetchSchemas") === true,
    commandLinks: true,
  };
}

/** Calls `listener` when `serverSettings` gives something new, which trust and the terminal can also cause. */
export function onDidChangeServerSettings(listener: () => void): vscode.Disposable {
  let previous = JSON.stringify(serverSettings());
  const notifyIfChanged = () => {
    const current = JSON.stringify(serverSettings());
    if (current === previous) return;

    previous = current;
    listener();
  };

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(notifyIfChanged),
    vscode.workspace.onDidGrantWorkspaceTrust(notifyIfChanged),
    vscode.window.onDidChangeActiveTerminal(notifyIfChanged),
    vscode.env.onDidChangeShell(notifyIfChanged),
  );
}

/** The setting `iac-ls.server.path`, or an empty string. */
export function configuredServerPath(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string | null>("server.path")?.trim() ?? "";
}

function terminalShell(): Shell | undefined {
  const options = vscode.window.activeTerminal?.creationOptions;
  const activeShell = options && "shellPath" in options ? options.shellPath : undefined;
  return shellOf(activeShell ?? "") ?? shellOf(vscode.env.shell);
}
