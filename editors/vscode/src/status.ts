// The item in the status bar, and its menu.

import * as vscode from "vscode";
import { activeDocument } from "./context/commands";
import { details, headlines, withoutIcons } from "./context/wording";
import type { Context } from "./protocol";
import type { Server } from "./server";

const ICONS = { idle: "circle-outline", starting: "loading~spin", running: "check", failed: "error" };
const NO_CONTEXT: Context = { indexing: false, module: null };

const MENU = [
  { label: "$(target) Choose Root, Workspace and Variable Files", command: "iac-ls.chooseContext" },
  { label: "$(eye-closed) Show What Was Skipped", command: "iac-ls.showSkipped" },
  { label: "$(type-hierarchy) Show Roots and Their Dependencies", command: "iac-ls.showRoots" },
  { label: "$(cloud-download) Fetch Remote Modules", command: "iac-ls.fetch" },
  { label: "$(debug-restart) Restart Server", command: "iac-ls.restart" },
  { label: "$(output) Show Log", command: "iac-ls.showLog" },
  { label: "$(gear) Open Settings", command: "workbench.action.openSettings", argument: "@ext:iac-ls.iac-ls" },
];

/** Keeps an item in the status bar while one of the server's files is in view, or the server has failed. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "iac-ls";
  item.command = "iac-ls.showMenu";

  // Counts the questions, so that a late answer to an old one is dropped.
  let generation = 0;
  const update = async () => {
    const asked = ++generation;
    const context = await contextInView(server);
    if (asked === generation) draw(item, server, context);
  };
  void update();

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.commands.registerCommand(item.command, () => showMenu(server)),
  );
}

async function contextInView(server: Server): Promise<Context> {
  const query = activeDocument();
  if (!query || server.status.state !== "running") return NO_CONTEXT;

  // A server that fails here is stopping, which changes its status.
  return server.context(query).catch(() => NO_CONTEXT);
}

function draw(item: vscode.StatusBarItem, server: Server, context: Context): void {
  const { state, detail } = server.status;
  const words = withoutIcons(["iac-ls", ...headlines(context)].join(" · "));
  const lines = [detail, ...details(context)];

  item.text = `$(${iconOf(state, context)}) ${words}`;
  item.tooltip = lines.join("\n");
  item.accessibilityInformation = { label: `iac-ls: ${state}. ${lines.join(" ")}` };
  item.backgroundColor = state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;

  if (activeDocument() || state === "failed") item.show();
  else item.hide();
}

/** A check mark would say that all was looked into. */
function iconOf(state: keyof typeof ICONS, { indexing, module }: Context): string {
  if (indexing) return ICONS.starting;
  return module && module.skipped.length > 0 ? "eye-closed" : ICONS[state];
}

async function showMenu(server: Server): Promise<void> {
  const chosen = await vscode.window.showQuickPick(MENU, { title: "iac-ls", placeHolder: server.status.detail });
  if (chosen) await vscode.commands.executeCommand(chosen.command, chosen.argument);
}
