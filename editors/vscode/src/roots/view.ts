// The view of the workspace's roots, with what each needs and what needs it.

import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, showError } from "../errors";
import { CONFIRMATION_MS } from "../impact/clipboard";
import type { Server } from "../server";
import { type Row, summary, topRows } from "./rows";

const VIEW = "iac-ls.roots";

/** Registers the view, `iac-ls.showRoots`, which reveals it, and `iac-ls.copyRootsDiagram`. */
export function registerRootsView(server: Server): vscode.Disposable {
  let rows: Row[] = [];
  let drawn = "";
  let latest = 0;

  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Row>(VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (row) => (row ? row.children?.() : rows),
      getTreeItem: treeItem,
    },
  });

  const refresh = async () => {
    if (!view.visible) return;

    const own = ++latest;
    const answer = await server.roots().catch(messageOf);
    if (own !== latest) return;

    // Few edits change the graph, and thousands of rows are slow to draw.
    const text = JSON.stringify(answer);
    if (text === drawn) return;
    drawn = text;

    rows = typeof answer === "string" ? [] : topRows(answer);
    view.message = typeof answer === "string" ? answer : summary(answer);
    changed.fire();
  };

  view.message = "Reading the workspace.";
  return vscode.Disposable.from(
    changed,
    view,
    view.onDidChangeVisibility(refresh),
    server.onDidChange(refresh),
    vscode.commands.registerCommand("iac-ls.showRoots", async () => {
      await vscode.commands.executeCommand("setContext", "iac-ls.showsRoots", true);
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
    vscode.commands.registerCommand("iac-ls.copyRootsDiagram", () => copyDiagram(server)),
  );
}

async function copyDiagram(server: Server): Promise<void> {
  try {
    const { mermaid } = await server.roots();
    await vscode.env.clipboard.writeText(mermaid);
    vscode.window.setStatusBarMessage("$(check) Copied the roots as a Mermaid flowchart", CONFIRMATION_MS);
  } catch (error) {
    void showError(messageOf(error));
  }
}

function treeItem({ label, description, icon, opens, children }: Row): vscode.TreeItem {
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;

  const item = new vscode.TreeItem(label, children ? Collapsed : None);
  item.description = description;
  item.tooltip = `${label}\n${description}`.trim();
  item.iconPath = new vscode.ThemeIcon(icon);

  if (opens) item.command = { title: "Open", command: "vscode.open", arguments: argumentsToOpen(opens) };
  return item;
}

function argumentsToOpen(target: NonNullable<Row["opens"]>): unknown[] {
  if ("uri" in target) return [vscode.Uri.parse(target.uri)];

  const selection = new vscode.Range(target.line - 1, 0, target.line - 1, 0);
  return [vscode.Uri.file(path.resolve(topFolder(), target.path)), { selection }];
}

/** The server's paths start at the innermost folder that holds all the open ones. */
function topFolder(): string {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => path.join(uri.fsPath, path.sep));

  let top = folders[0] ?? path.sep;
  for (const folder of folders) {
    while (!folder.startsWith(path.join(top, path.sep)) && top !== path.dirname(top)) top = path.dirname(top);
  }
  return top;
}
