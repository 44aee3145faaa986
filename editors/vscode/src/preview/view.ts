// The view that lists all that the edits change, for the roots that reach the active file.

import * as vscode from "vscode";
import { isServed } from "../documents";
import { messageOf } from "../errors";
import { rootName } from "../impact/roots";
import type { Change, Location, RootPreview } from "../protocol";
import type { Server } from "../server";

const VIEW = "iac-ls.preview";

const ICONS: Record<Change["action"], string> = {
  delete: "trash",
  replace: "replace",
  forget: "debug-disconnect",
  update: "edit",
  create: "add",
  move: "arrow-right",
  import: "cloud-download",
};

/** A row of the view. */
class Item extends vscode.TreeItem {
  children: Item[] = [];
}

/** Registers the view, and `iac-ls.showPreview`, which reveals it. */
export function registerPreviewView(server: Server): vscode.Disposable {
  let items: Item[] = [];
  let file: vscode.Uri | undefined;
  let latest = 0;

  const changed = new vscode.EventEmitter<void>();
  const view = vscode.window.createTreeView<Item>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (item) => (item ? item.children : items),
      getTreeItem: (item) => item,
    },
  });

  const refresh = async () => {
    const document = vscode.window.activeTextEditor?.document;
    if (document && isServed(document)) file = document.uri;
    if (!view.visible) return;

    const own = ++latest;
    const { roots, message } = await ask(server, file);
    if (own !== latest) return;

    items = roots.map(rootItem);
    view.message = message;
    changed.fire();
  };

  return vscode.Disposable.from(
    changed,
    view,
    view.onDidChangeVisibility(refresh),
    server.onDidChange(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.commands.registerCommand("iac-ls.showPreview", async () => {
      await vscode.commands.executeCommand("setContext", "iac-ls.showsPreview", true);
      await vscode.commands.executeCommand(`${VIEW}.focus`);
    }),
  );
}

async function ask(server: Server, file: vscode.Uri | undefined): Promise<{ roots: RootPreview[]; message: string }> {
  if (!vscode.workspace.isTrusted)
    return { roots: [], message: "The preview runs git, so it needs a trusted workspace." };

  try {
    const preview = file && (await server.preview(file, true));
    if (!preview) return { roots: [], message: "Open a file of a module or a Terragrunt unit." };

    return { roots: preview.roots ?? [], message: preview.message ?? "" };
  } catch (error) {
    return { roots: [], message: messageOf(error) };
  }
}

function rootItem(root: RootPreview): Item {
  const folder = vscode.Uri.parse(root.root);

  const item = new Item(root.headline, vscode.TreeItemCollapsibleState.Expanded);
  item.id = root.root;
  item.description = rootName(root.root);
  item.tooltip = `${root.headline}\n${folder.fsPath}`;
  item.children = [...root.changes.map(changeItem), ...root.remarks.map(textItem)];
  return item;
}

function changeItem(change: Change): Item {
  const destroys = change.action === "delete" || change.action === "replace";
  const color = new vscode.ThemeColor(change.certain ? "editorError.foreground" : "editorWarning.foreground");

  const steps = change.because.map(({ address, earlier, location }) =>
    placeItem(`because ${address}${earlier ? " is gone" : ""}`, location),
  );

  const item = placeItem(change.address, change.location);
  item.description = change.stateful ? `${change.fate}, and holds data` : change.fate;
  item.iconPath = new vscode.ThemeIcon(ICONS[change.action], destroys ? color : undefined);
  item.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
  item.children = [...change.details.map(textItem), ...steps];
  return item;
}

function textItem(text: string): Item {
  return new Item(text.replaceAll("`", ""));
}

/** A row that opens its place, unless the file is gone. */
function placeItem(label: string, location: Location | null): Item {
  const item = new Item(label);
  if (!location) return item;

  const { line, character } = location.range.start;
  const selection = new vscode.Range(line, character, line, character);
  item.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(location.uri), { selection }] };
  return item;
}
