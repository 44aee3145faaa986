import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { describe, it } from "node:test";
import type { Root } from "../src/protocol";
import { type Row, summary, topRows } from "../src/roots/rows";
import { editorSession } from "./support/session";
import { eventually } from "./support/waiting";
import type { Workbench } from "./support/workbench";

const SHOW = "iac-ls: Show Roots and Their Dependencies";

function root(path: string, ...dependencies: string[]): Root {
  return { path, kind: "terragrunt", dependencies, level: 0, uri: null };
}

/** Every row, with all unfolded. */
function outline(rows: Row[], indent = ""): string[] {
  return rows.flatMap(({ label, description, children }) => [
    `${indent}${label}: ${description}`.trimEnd(),
    ...outline(children?.() ?? [], `${indent}  `),
  ]);
}

function unit(dependency: string): string {
  return `dependencies {\n  paths = [${dependency}]\n}\n`;
}

function row(editor: Workbench, label: string) {
  return editor.rootsView.getByRole("treeitem").filter({ has: editor.page.getByText(label, { exact: true }) });
}

describe("the rows of the roots view", () => {
  it("end where a cycle closes or a dependency is no root", () => {
    const rows = topRows({ roots: [root("a", "b"), root("b", "a", "far")], incomplete: [], mermaid: "" });

    assert.deepEqual(outline(rows.slice(0, 1)), [
      "a: level 0 · needs 1 · needed by 1 · unit",
      "  needs b:",
      "    needs a: closes a cycle",
      "    needs far: not among the roots",
      "  needed by b:",
      "    needed by a: closes a cycle",
    ]);
  });

  it("hold all of 10,000 roots, each of which needs the two before it", () => {
    const names = Array.from({ length: 10_000 }, (_, index) => `r${index}`);
    const roots = names.map((name, index) => root(name, ...names.slice(Math.max(index - 2, 0), index)));
    const rows = topRows({ roots, incomplete: [], mermaid: "" });

    assert.equal(rows.length, 10_000);
    assert.deepEqual(
      rows[9998]?.children?.().map(({ label }) => label),
      ["needs r9996", "needs r9997", "needed by r9999"],
    );
  });

  it("come with a word when there are none", () => {
    assert.match(summary({ roots: [], incomplete: [], mermaid: "" }), /^No root/);
  });
});

describe("the roots view", () => {
  const inEditor = editorSession({ fixture: "terragrunt" });

  inEditor("lists the roots in order, opens one, copies the picture and follows the disk", {}, async (editor) => {
    await editor.run(SHOW);
    await editor.expectText(
      editor.rootsView,
      /4 roots, in dependency order\.\s*live\/network.*dns.*live\/app.*template/s,
    );

    await row(editor, "live/network").locator(".monaco-tl-twistie").click();
    await row(editor, "needed by live/app").dblclick();
    await editor.expectCursorOnLineOf("live/app/terragrunt.hcl", "include");

    await editor.rootsView.getByRole("button", { name: "Copy Roots as a Mermaid Flowchart" }).click();
    await eventually(async () =>
      assert.match(await editor.page.evaluate(() => navigator.clipboard.readText()), /^flowchart LR\n.*"dns".*-->/s),
    );

    writeFileSync(path.join(editor.folder, "dns", "terragrunt.hcl"), unit('"../live/app"'));
    await editor.expectText(editor.rootsView, /dns\s*level 2 · needs 2 · unit/);
  });

  const odd = {
    "$(zap) [a](b) <i>/terragrunt.hcl": "",
    "vague/terragrunt.hcl": unit('run_cmd("where")'),
  };
  inEditor("leads to what makes it incomplete, and shows a path as it is", odd, async (editor) => {
    await editor.run(SHOW);
    await editor.expectText(editor.rootsView, /may be missing/);
    await row(editor, "$(zap) [a](b) <i>").waitFor();

    await row(editor, "Incomplete").click();
    await editor.rootsView.getByRole("treeitem", { name: "vague/terragrunt.hcl:" }).first().dblclick();
    await editor.expectCursorOnLineOf("vague/terragrunt.hcl", "paths");
  });
});
