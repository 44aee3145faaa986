// Starts, stops and talks to the language server.

import * as path from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type FileEvent,
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { checkServer, findServer } from "./binary";
import { DOCUMENT_SELECTOR, refreshLinks, removedDocuments } from "./documents";
import { messageOf, SHOW_LOG, showError } from "./errors";
import type { Answer, Context, ContextQuery, ImpactParams, Preview, Roots } from "./protocol";
import { configuredServerPath, SECTION, type Settings } from "./settings";

/** What the server is doing, with a sentence for the user. */
export interface Status {
  state: "idle" | "starting" | "running" | "failed";
  detail: string;
}

const SETTINGS_READ_AT_START = ["iac-ls.server.path", "iac-ls.companionMode"];
const OPEN_SETTING = {
  title: "Open Setting",
  // In a remote window, a machine's settings are on a tab of their own.
  command: `workbench.action.${vscode.env.remoteName === undefined ? "openSettings" : "openRemoteSettings"}`,
  arguments: [{ query: "iac-ls.server.path" }],
};
const RETRY = { title: "Try Again", command: "iac-ls.restart" };

const LINKED_COMMANDS = ["iac-ls.showImpact", "iac-ls.copyCommand", "iac-ls.chooseContext"];

/** Asks the server for `iac-ls/changed`. */
const HEARS_OF_CHANGES: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { [SECTION]: { changed: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The server's process, across restarts. */
export class Server implements vscode.Disposable {
  status: Status = { state: "idle", detail: "" };

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the status changes, and when any earlier answer may be out of date. */
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  /** The latest restart. Each waits for the one before, so that two servers never run. */
  private restarted: Promise<void> | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly settings: Settings,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      settings.onDidChange(() => void this.sendSettings()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        const needsRestart = SETTINGS_READ_AT_START.some((name) => event.affectsConfiguration(name));
        if (this.restarted && needsRestart) void this.restart();
      }),
    );
  }

  /** The path of iac-ls. Throws if there is none. */
  program(): string {
    return findServer(configuredServerPath(), path.join(this.extensionPath, "server"), process.env.PATH ?? "");
  }

  /** Starts the server, unless that has been tried before. */
  startOnce(): void {
    if (!this.restarted) void this.restart();
  }

  /** Stops the server if it runs, and starts it. A failure goes to the user and into `status`. */
  restart(): Promise<void> {
    const previous = this.restarted ?? Promise.resolve();
    this.restarted = previous.then(() => this.stop()).then(() => this.start());
    return this.restarted;
  }

  /** Stops the server if it runs. A failure is only logged. */
  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;

    try {
      if (client?.isRunning()) await client.dispose();
    } catch (error) {
      this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`);
    }
  }

  /** One answer for each root module that reaches the block. Throws if the server cannot be started. */
  async impact(params: ImpactParams): Promise<Answer[]> {
    const result = await this.request<{ answers: Answer[] }>("iac-ls/impact", params);
    return result.answers;
  }

  /** What the answers about a module rest on. Throws if the server cannot be started. */
  context(query: ContextQuery): Promise<Context> {
    return this.request("iac-ls/context", query);
  }

  /** A file's markers and, with `list`, all that changes. Throws if the server cannot be started. */
  preview(file: vscode.Uri, list: boolean): Promise<Preview | null> {
    return this.request("iac-ls/preview", { textDocument: { uri: file.toString() }, list });
  }

  /** The workspace's roots, once it is indexed. Throws if the server cannot be started. */
  roots(): Promise<Roots> {
    return this.request("iac-ls/roots", {});
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Asks again whenever an edit has overtaken the question. */
  private async request<Result>(method: string, params: object): Promise<Result> {
    this.startOnce();

    for (;;) {
      await this.restarted;
      if (!this.client?.isRunning()) throw new Error(`The iac-ls server is not running. ${this.status.detail}`);

      try {
        return await this.client.sendRequest<Result>(method, params);
      } catch (error) {
        const isOvertaken = error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
        if (!isOvertaken) throw error;
      }
    }
  }

  private async start(): Promise<void> {
    try {
      const program = this.program();
      this.log.info(`Starting ${program}`);
      await checkServer(program);

      const client = this.createClient(program);
      this.client = client;

      // `start` may never settle if the server dies first, and that would hold up every restart.
      const stopped = new Promise<void>((resolve) => {
        client.onDidChangeState(({ newState }) => {
          if (newState === State.Stopped) resolve();
        });
      });
      await Promise.race([client.start(), stopped]);

      const changes = removedDocuments().map(({ uri }): FileEvent => ({
        uri: uri.toString(),
        type: FileChangeType.Deleted,
      }));
      if (changes.length > 0) await client.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
    } catch (error) {
      const detail = messageOf(error);
      this.log.error(detail);
      this.setStatus({ state: "failed", detail });
      void showError(detail, OPEN_SETTING, RETRY, SHOW_LOG);
    }
  }

  private createClient(program: string): LanguageClient {
    const client = new LanguageClient(
      SECTION,
      "iac-ls",
      { command: program },
      {
        documentSelector: DOCUMENT_SELECTOR,
        outputChannel: this.log,
        initializationOptions: () => this.settings.current(),
        // Hovers quote the workspace's text, so their links may run these commands and no others.
        markdown: { isTrusted: { enabledCommands: LINKED_COMMANDS } },
        middleware: {
          workspace: {
            configuration: ({ items }) =>
              items.map(({ section }) => (section === SECTION ? this.settings.current() : null)),
          },
        },
      },
    );

    client.registerFeature(HEARS_OF_CHANGES);
    client.onNotification("iac-ls/changed", () => {
      refreshLinks();
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (client === this.client) this.setStatus(statusOf(client, newState, program));
    });
    return client;
  }

  private async sendSettings(): Promise<void> {
    await this.restarted;
    if (!this.client?.isRunning()) return;

    await this.client.sendNotification(DidChangeConfigurationNotification.type, {
      settings: { [SECTION]: this.settings.current() },
    });
    this.changed.fire();
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.changed.fire();
  }
}

function statusOf(client: LanguageClient, state: State, program: string): Status {
  if (state === State.Starting) return { state: "starting", detail: `Starting ${program}` };
  if (state !== State.Running) return { state: "failed", detail: "The server has stopped. The log may say why." };

  return {
    state: "running",
    detail: `Version ${client.initializeResult?.serverInfo?.version ?? "unknown"}, from ${program}`,
  };
}
