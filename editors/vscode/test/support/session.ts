import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { after, before, it } from "node:test";
import { type Browser, chromium } from "playwright-core";
import { EXTENSION, REPOSITORY } from "../../scripts/paths";
import { CodeServer, type Settings } from "./code-server";
import { programOnPath } from "./programs";
import { PATIENCE_MS } from "./waiting";
import { Workbench } from "./workbench";

interface Options {
  /** The folder of `fixtures` that each test gets a copy of. */
  fixture?: string;
  settings?: Settings;
  asksForTrust?: boolean;
  /** Runs after the extension is installed and before code-server starts. */
  prepare?: (server: CodeServer) => void | Promise<void>;
}

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** One code-server and one browser for the enclosing `describe`. Each test gets its own window and folder. */
export function editorSession({ fixture = "demo", settings = {}, asksForTrust = false, prepare }: Options = {}) {
  let server: CodeServer | undefined;
  let browser: Browser | undefined;
  let url = "";
  before(async () => {
    server = new CodeServer(settings);
    await prepare?.(server);
    url = await server.start(asksForTrust);
    browser = await chromium.launch({ executablePath: programOnPath("chromium"), args: CHROMIUM_FLAGS });
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
  });

  /** `files` are written over a copy of the fixture. */
  return function inEditor(
    name: string,
    files: Record<string, string>,
    body: (editor: Workbench, server: CodeServer) => Promise<void>,
  ): void {
    it(name, async () => {
      if (!server || !browser) throw new Error("The editor did not start.");
      server.setMachineSettings({});
      const folder = copyWith(fixture, files, server.scratch);
      const context = await browser.newContext({
        viewport: { width: 1600, height: 1000 },
        permissions: ["clipboard-read", "clipboard-write"],
      });
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      try {
        await page.goto(`${url}/?folder=${encodeURIComponent(folder)}`);
        await page.locator(".explorer-folders-view").getByRole("treeitem").first().waitFor();
        await body(new Workbench(page, folder), server);
      } catch (error) {
        await page.screenshot({ path: path.join(EXTENSION, "build", "failures", `${name.replace(/\W+/g, "-")}.png`) });
        throw error;
      } finally {
        await context.close();
      }
    });
  };
}

function copyWith(fixture: string, files: Record<string, string>, scratch: string): string {
  const folder = path.join(mkdtempSync(path.join(scratch, "work-")), fixture);
  cpSync(path.join(REPOSITORY, "fixtures", fixture), folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  return folder;
}
