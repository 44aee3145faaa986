import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { VSIX } from "../../scripts/paths";
import { programOnPath } from "./programs";
import { eventually } from "./waiting";

export type Settings = Record<string, unknown>;

const QUIET_EDITOR: Settings = {
  "telemetry.telemetryLevel": "off",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "git.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
};

/** A code-server on loopback with the packaged extension installed, and all its files in a scratch folder. */
export class CodeServer {
  readonly scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "iac-ls-")));
  private readonly program = path.resolve(process.env.CODE_SERVER ?? programOnPath("code-server"));
  private readonly folders = [
    "--user-data-dir",
    path.join(this.scratch, "user"),
    "--extensions-dir",
    path.join(this.scratch, "extensions"),
  ];
  private readonly env = {
    // The Node.js that it needs is beside it.
    PATH: [path.dirname(this.program), process.env.PATH].join(path.delimiter),
    HOME: this.scratch,
    SHELL: "/bin/bash",
    EXTENSIONS_GALLERY: "{}",
  };
  private process: ChildProcess | undefined;

  constructor(settings: Settings) {
    this.writeSettings("User", { ...QUIET_EDITOR, ...settings });
    this.install(VSIX);
  }

  install(vsix: string): void {
    execFileSync(this.program, [...this.folders, "--install-extension", vsix], { env: this.env, stdio: "pipe" });
  }

  get installedExtension(): string {
    const folder = path.join(this.scratch, "extensions");
    return path.join(folder, readdirSync(folder).find((name) => name.startsWith("iac-ls.iac-ls-")) ?? "");
  }

  /** The user's settings for the machine that the server runs on. They apply at once. */
  setMachineSettings(settings: Settings): void {
    this.writeSettings("Machine", settings);
  }

  /** Gives its URL. */
  async start(asksForTrust: boolean): Promise<string> {
    this.setMachineSettings({});
    const flags = [
      "--auth",
      "none",
      "--bind-addr",
      "127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
    ];
    if (!asksForTrust) flags.push("--disable-workspace-trust");
    const started = spawn(this.program, [...this.folders, ...flags], { env: this.env, detached: true });
    this.process = started;
    let output = "";
    for (const stream of [started.stdout, started.stderr])
      stream.on("data", (chunk: Buffer) => (output += chunk.toString()));
    return eventually(
      () =>
        /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(output)?.[1] ??
        assert.fail(`code-server did not start:\n${output}`),
    );
  }

  async stop(): Promise<void> {
    if (this.process?.pid !== undefined && this.process.exitCode === null) {
      // Its own process group holds the extension hosts and their servers.
      process.kill(-this.process.pid, "SIGKILL");
      await once(this.process, "exit");
    }
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  private writeSettings(scope: "User" | "Machine", settings: Settings): void {
    const folder = path.join(this.scratch, "user", scope);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, "settings.json"), JSON.stringify(settings));
  }
}
