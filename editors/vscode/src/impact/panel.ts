// The editor's side of the impact view.

import * as vscode from "vscode";
import { messageOf, showError } from "../errors";
import { type Answer, drawn, type Mode, type Place } from "../protocol";
import type { Server } from "../server";
import { copyPlanCommand } from "./clipboard";
import type { FromPage, ToPage } from "./messages";
import { impactPage } from "./page";
import { rootName } from "./roots";
import { Subject } from "./subject";

/** Gathers the events that one change causes. */
const REFRESH_DELAY_MS = 100;

/** The editor tab of the impact view. It keeps its answer current, and acts on clicks. */
export class ImpactPanel {
  private readonly panel: vscode.WebviewPanel;
  private subject: Subject;
  /** What the page shows. */
  private shown: ToPage;
  private mode: Mode;
  private sourceColumn = vscode.window.activeTextEditor?.viewColumn;
  /** Counts the questions, so that a late answer to an old one is dropped. */
  private generation = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    extensionUri: vscode.Uri,
    answer: Answer,
    onClosed: () => void,
  ) {
    this.mode = answer.mode;
    this.subject = new Subject(answer);
    this.shown = { type: "answer", answer, rootName: rootName(answer.root) };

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
      vscode.workspace.onDidCloseTextDocument((document) => this.subject.forget(document)),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (this.subject.follow(event)) this.refreshSoon();
      }),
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
    const answer = this.shown.type === "answer" ? this.shown.answer : undefined;
    const resourceAt = (address: string) => answer && drawn(answer).find((resource) => resource.address === address);

    switch (message.type) {
      case "ready":
        this.post(this.shown);
        return;
      case "mode":
        this.mode = message.mode;
        return this.refresh();
      case "copy":
        if (answer?.command === message.command) await copyPlanCommand(answer);
        return;
      case "chooseContext":
        return vscode.commands.executeCommand("iac-ls.chooseContext", { folder: this.subject.root });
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
    this.cancelRefresh();
    if (this.panel.visible) this.timer = setTimeout(() => void this.refresh(), REFRESH_DELAY_MS);
  }

  private cancelRefresh(): void {
    clearTimeout(this.timer);
    this.generation += 1;
  }

  private async refresh(): Promise<void> {
    this.cancelRefresh();
    const generation = this.generation;

    try {
      const [answer] = await this.server.impact({ ...this.subject.query(), mode: this.mode });
      if (!answer) throw new Error(`The configuration no longer has \`${this.subject.address}\`.`);

      if (generation === this.generation) this.present(answer);
    } catch (error) {
      if (generation !== this.generation) return;
      this.post({ type: "problem", subject: this.subject.address, message: messageOf(error) });
    }
  }

  private present(answer: Answer): void {
    this.subject = new Subject(answer);
    this.post({ type: "answer", answer, rootName: rootName(answer.root) });
  }

  private post(message: ToPage): void {
    this.shown = message;
    this.panel.title = `Impact: ${this.subject.address}`;
    void this.panel.webview.postMessage(message);
  }
}
