import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { ATTEMPT, eventually } from "./waiting";

/** What a user does in a VS Code window, and what they see there. */
export class Workbench {
  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  read(file: string): string {
    return readFileSync(path.join(this.folder, file), "utf8");
  }

  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  /** Takes an entry of the list that is open at the top of the window. */
  async choose(label: string): Promise<void> {
    await this.page.locator(".quick-input-widget .monaco-list-row", { hasText: label }).first().click();
  }

  get status(): Locator {
    return this.page.locator("#iac-ls\\.iac-ls\\.status");
  }

  /** Puts the cursor at the start of the first `text` in the saved file. */
  async goTo(file: string, text: string): Promise<void> {
    const { line, column } = this.locate(file, text);
    await eventually(async () => {
      await this.pick(`${path.join(this.folder, file)}:${line}:${column}`, path.basename(file));
      await this.page
        .locator("#status\\.editor\\.selection", { hasText: `Ln ${line}, Col ${column}` })
        .waitFor(ATTEMPT);
      await this.activeEditor(file).waitFor(ATTEMPT);
    });
  }

  async expectCursorOnLineOf(file: string, text: string): Promise<void> {
    await this.activeEditor(file).waitFor();
    await this.page
      .locator("#status\\.editor\\.selection", { hasText: `Ln ${this.locate(file, text).line},` })
      .waitFor();
  }

  async expectServer(state: "running" | "failed", detail = ""): Promise<void> {
    await this.page.getByRole("button", { name: `iac-ls: ${state}. ${detail}` }).waitFor();
  }

  /** Shows the hover at the cursor, once it has `text`. */
  async hover(text: string | RegExp): Promise<Locator> {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+K");
      await this.page.keyboard.press("Control+I");
      await hover.waitFor(ATTEMPT);
    });
    return hover;
  }

  /** Opens the menu of fixes at the cursor, and gives the one with `title`. */
  async quickFix(title: string): Promise<Locator> {
    const fix = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await fix.waitFor(ATTEMPT);
    });
    return fix;
  }

  async saveUntil(file: string, expected: RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press("Control+S");
      assert.match(this.read(file), expected);
    });
  }

  async expectClipboard(expected: string): Promise<void> {
    await eventually(async () =>
      assert.equal(await this.page.evaluate(() => navigator.clipboard.readText()), expected),
    );
  }

  /** A marker is the content of a pseudo-element, which no locator can find. */
  async expectMarkers(expected: string[]): Promise<void> {
    await eventually(async () => {
      const contents = await this.page
        .locator(".view-line [class*=TextEditorDecorationType]")
        .evaluateAll((spans) => spans.map((span) => getComputedStyle(span, "::after").content));

      assert.deepEqual(
        [...new Set(contents)].filter((content) => content !== "none"),
        expected.map((text) => `"${text}"`),
      );
    });
  }

  async expectText(view: Locator, expected: RegExp): Promise<void> {
    await eventually(async () => assert.match(await view.innerText(ATTEMPT), expected));
  }

  get previewView(): Locator {
    return this.page.locator(".pane", { hasText: "Preview of the Plan" });
  }

  get rootsView(): Locator {
    return this.page.locator(".part.panel");
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  get impactView(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** Opens the impact view from the palette, for the block that has `text`. */
  async showImpact(file: string, text: string, view?: "Graph" | "Tree"): Promise<FrameLocator> {
    await this.goTo(file, text);
    await this.expectServer("running");
    await this.run("iac-ls: Show Impact of Targeting This Block");
    await this.impactView.locator(".box, .node").first().waitFor();
    // A real click would take the focus, and the next file would then open over the view.
    if (view) await this.impactView.getByRole("button", { name: view, exact: true }).dispatchEvent("click");
    return this.impactView;
  }

  private activeEditor(file: string): Locator {
    const ending = `/${path.basename(this.folder)}/${file}`;
    return this.page.locator(`.editor-group-container.active .monaco-editor.focused[data-uri$="${ending}"]`);
  }

  private locate(file: string, text: string): { line: number; column: number } {
    const content = this.read(file);
    assert.ok(content.includes(text), `${file} has no ${text}`);
    const before = content.slice(0, content.indexOf(text)).split("\n");
    return { line: before.length, column: (before.at(-1)?.length ?? 0) + 1 };
  }

  /** Uses the box at the top of the window, afresh each time: a loading window lacks commands and steals the focus. */
  private async pick(query: string, label: string): Promise<void> {
    const box = this.page.locator(".quick-input-widget");
    await eventually(async () => {
      if (await box.isVisible()) await box.locator("input[type=text]").press("Escape", ATTEMPT);
      await this.page.locator(".command-center-center").click(ATTEMPT);
      await box.locator("input[type=text]").fill(query, ATTEMPT);
      await box.locator(".monaco-list-row", { hasText: label }).first().click(ATTEMPT);
    });
  }
}
