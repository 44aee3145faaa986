// The editor's side of the impact view.

import * as vscode from "vscode";
import { FILE_PATTERNS, isServed } from "../documents";
import { messageOf, showError } from "../errors";
import { type Answer, explained, type Mode, type Place } from "../protocol";
import type { Server } from "../server";
import { copyPlanCommand } from "./clipboard";
import type { FromPage, ToPage } from "./messages";
import { impactPage } from "./page";
import { rootName } from "./roots";

/** Longer than the 250 ms for which the language client holds back file events. */
const REFRESH_DELAY_MS = 400;

/** The editor tab of the impact view. It keeps its answer current, and acts on clicks. */
export class ImpactPanel {
  private readonly panel: vscode.WebviewPanel;
  private mode: Mode;
  private sourceColumn = vscode.window.activeTextEditor?.viewColumn;
  /** Counts the questions, so that a late answer to an old one is dropped. */
  private generation = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    extensionUri: vscode.Uri,
    private answer: Answer,
    onClosed: () => void,
  ) {
    this.mode = answer.mode;

    const assets = vscode.Uri.joinPath(extensionUri, "dist", "webview");
    // With the focus, the next file that the user opens would cover the view.
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("iac-ls.impact", "Impact", beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [assets],
      retainContextWhenHidden: true,
    });

    const subscriptions = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromPage) =>
        this.receive(message).catch((error: unknown) => showError(messageOf(error))),
      ),
      this.panel.onDidChangeViewState(() => this.refreshSoon()),
      server.onDidChange(() => this.refreshSoon()),
      onDidChangeFiles(() => this.refreshSoon()),
    );
    this.panel.onDidDispose(() => {
      subscriptions.dispose();
      this.cancelRefresh();
      onClosed();
    });

    this.panel.webview.html = impactPage(this.panel.webview, assets);
  }

  /** Replaces the answer and brings the tab into view, without taking the focus. */
  show(answer: Answer): void {
    this.cancelRefresh();
    this.mode = answer.mode;
    this.sourceColumn = vscode.window.activeTextEditor?.viewColumn ?? this.sourceColumn;
    this.present(answer);
    this.panel.reveal(undefined, true);
  }

  /** Closes the tab. */
  close(): void {
    this.panel.dispose();
  }

  private async receive(message: FromPage): Promise<void> {
    const resourceAt = (address: string) => explained(this.answer).find((resource) => resource.address === address);

    switch (message.type) {
      case "ready":
        this.present(this.answer);
        return;
      case "mode":
        this.mode = message.mode;
        return this.refresh();
      case "copy":
        return copyPlanCommand(this.answer);
      case "openBlock":
        return this.open(resourceAt(message.address));
      case "openReference":
        return this.open(resourceAt(message.address)?.via[message.index]);
    }
  }

  private async open(place: Place | undefined): Promise<void> {
    if (!place) return;

    const { start, end } = place.range;
    const selection = new vscode.Range(start.line, start.character, end.line, end.character);

    const wouldCoverUs = this.sourceColumn === undefined || this.sourceColumn === this.panel.viewColumn;
    const otherColumn = this.panel.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    const viewColumn = wouldCoverUs ? otherColumn : this.sourceColumn;

    await vscode.window.showTextDocument(vscode.Uri.parse(place.uri), { selection, viewColumn });
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    if (this.panel.visible) this.timer = setTimeout(() => void this.refresh(), REFRESH_DELAY_MS);
  }

  private cancelRefresh(): void {
    clearTimeout(this.timer);
    this.generation += 1;
  }

  /** Asks by address, which survives edits that move the block. */
  private async refresh(): Promise<void> {
    this.cancelRefresh();
    const generation = this.generation;

    try {
      const [answer] = await this.server.impact({
        root: this.answer.root,
        addresses: this.answer.targets,
        mode: this.mode,
      });
      if (!answer) throw new Error(`The configuration no longer has ${this.answer.targets.join(", ")}.`);

      if (generation === this.generation) this.present(answer);
    } catch (error) {
      if (generation === this.generation) this.post({ type: "problem", message: messageOf(error) });
    }
  }

  private present(answer: Answer): void {
    this.answer = answer;
    this.panel.title = `Impact: ${answer.targets[0] ?? ""}`;
    this.post({ type: "answer", answer, rootName: rootName(answer) });
  }

  private post(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }
}

/** Calls `listener` when a served file changes, in an editor or on disk. */
function onDidChangeFiles(listener: () => void): vscode.Disposable {
  const subscriptions: vscode.Disposable[] = [];
  for (const pattern of FILE_PATTERNS) {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    subscriptions.push(
      watcher,
      watcher.onDidCreate(listener),
      watcher.onDidChange(listener),
      watcher.onDidDelete(listener),
    );
  }

  const notifyIfServed = (document: vscode.TextDocument) => {
    if (isServed(document)) listener();
  };
  return vscode.Disposable.from(
    ...subscriptions,
    vscode.workspace.onDidChangeTextDocument((event) => notifyIfServed(event.document)),
    vscode.workspace.onDidCloseTextDocument(notifyIfServed),
  );
}
