// The item in the status bar, and its menu.

import * as vscode from "vscode";
import { isServed } from "./documents";
import type { Server } from "./server";

const ICONS = { idle: "circle-outline", starting: "loading~spin", running: "check", failed: "error" };

const MENU = [
  { label: "$(debug-restart) Restart Server", command: "iac-ls.restart" },
  { label: "$(output) Show Log", command: "iac-ls.showLog" },
  { label: "$(gear) Open Settings", command: "workbench.action.openSettings", argument: "@ext:iac-ls.iac-ls" },
];

/** Keeps an item in the status bar while one of the server's files is in view. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "iac-ls";
  item.command = "iac-ls.showMenu";

  const update = () => {
    const { state, detail } = server.status;
    item.text = `$(${ICONS[state]}) iac-ls`;
    item.tooltip = detail;
    item.accessibilityInformation = { label: `iac-ls: ${state}. ${detail}` };
    item.backgroundColor = state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;

    if (vscode.window.visibleTextEditors.some((editor) => isServed(editor.document))) item.show();
    else item.hide();
  };
  update();

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.commands.registerCommand(item.command, () => showMenu(server)),
  );
}

async function showMenu(server: Server): Promise<void> {
  const chosen = await vscode.window.showQuickPick(MENU, { title: "iac-ls", placeHolder: server.status.detail });
  if (chosen) await vscode.commands.executeCommand(chosen.command, chosen.argument);
}
