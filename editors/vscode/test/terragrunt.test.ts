import assert from "node:assert/strict";
import { describe } from "node:test";
import { commitAll } from "./support/git";
import { editorSession } from "./support/session";
import { ATTEMPT, eventually } from "./support/waiting";

const APP = "live/app/terragrunt.hcl";
const NETWORK_MODULE = "modules/network/main.tf";

describe("Terragrunt and stacks", () => {
  const inEditor = editorSession({ fixture: "terragrunt" });

  inEditor("a unit is coloured, has a status, and an unknown input is marked as it is typed", {}, async (editor) => {
    await editor.goTo(APP, "image ");
    await editor.status.getByText("Terraform · app").waitFor();
    await eventually(async () => {
      const words = editor.page.locator(".view-line span span");
      const colours = await words.evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
      assert.ok(new Set(colours).size > 3);
    });

    await editor.page.keyboard.type("x");
    await editor.hover(/ximage.*unknown-unit-input/s);
  });

  inEditor("a dependency's outputs are completed, and lead to the other unit's module", {}, async (editor) => {
    await editor.goTo(APP, "subnets\n}");
    await editor.expectServer("running");
    await editor.page.keyboard.press("Shift+End");
    await editor.page.keyboard.press("Delete");

    const suggestions = editor.page.locator(".suggest-widget .monaco-list-row");
    await eventually(async () => {
      await editor.page.keyboard.press("Escape");
      await editor.page.keyboard.press("Control+Space");
      await suggestions.getByText("subnets").waitFor(ATTEMPT);
    });
    await suggestions.getByText("network_id").click();
    await editor.saveUntil(APP, /dependency\.network\.outputs\.network_id\n/);

    await editor.goTo(APP, "network_id");
    await editor.page.keyboard.press("F12");
    await editor.expectCursorOnLineOf(NETWORK_MODULE, 'output "network_id"');
  });

  inEditor("a resource has a terragrunt command, to run in the unit's folder", {}, async (editor) => {
    const command = "terragrunt plan -target=terraform_data.subnet";
    await editor.goTo(NETWORK_MODULE, 'subnet" {');
    const hover = await editor.hover(command);
    assert.match(await hover.innerText(), /live\/network/);

    await hover.locator('a[data-href^="command:iac-ls.copyCommand"]').click();
    await editor.page.locator(".statusbar-item", { hasText: "to run in terragrunt/live/network" }).waitFor();
    await editor.expectClipboard(command);

    const view = await editor.showImpact(NETWORK_MODULE, 'subnet" {');
    await view.getByRole("heading", { name: "in terragrunt/live/network" }).waitFor();
  });

  inEditor("an output is renamed from a unit that reads it", {}, async (editor) => {
    await editor.goTo(APP, "subnets\n}");
    await editor.hover("One range for each zone");
    await editor.page.keyboard.press("F2");
    await editor.page.locator(".rename-box input:focus").fill("ranges");
    await editor.page.keyboard.press("Enter");

    await editor.saveUntil(APP, /subnets = dependency\.network\.outputs\.ranges/);
    await editor.run("File: Save All");
    await eventually(() => {
      assert.match(editor.read(APP), /mock_outputs = \{\s+ranges =/);
      assert.match(editor.read(NETWORK_MODULE), /output "ranges"/);
      assert.match(editor.read("catalog/worker/terragrunt.hcl"), /outputs\.ranges/);
    });
  });

  inEditor(
    "an input that replaces a resource is marked and listed, and the context is the unit's",
    {},
    async (editor) => {
      commitAll(editor.folder);
      await editor.goTo(APP, "web:1");
      await editor.page.keyboard.type("x");
      await editor.expectMarkers(["replaces terraform_data.service[0]"]);

      await editor.run("iac-ls: Preview What the Edits Change");
      await editor.expectText(editor.previewView, /live\/app\s*terraform_data\.service\[0\]\s*will be replaced/);

      await editor.run("iac-ls: Choose Root, Workspace and Variable Files");
      await editor.page.getByText("What to assume for terragrunt/live/app").waitFor();
    },
  );

  const wrong = {
    "json/terragrunt.hcl.json": '{"inputs": {"a": "${local.missing}"}}\n',
    "stack/main.tfcomponent.hcl": 'output "a" {\n  type  = string\n  value = var.missing\n}\n',
    "stack/main.tfdeploy.hcl": 'deployment "a" {\n  inputs = local.missing\n}\n',
  };
  inEditor("a unit in JSON and the files of a stack are checked beyond their syntax", wrong, async (editor) => {
    for (const file of Object.keys(wrong)) {
      await editor.goTo(file, "missing");
      await editor.hover(/missing.*iac-ls/s);
    }
  });
});
