import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { editorSession } from "./support/session";
import { ATTEMPT, eventually } from "./support/waiting";

const GROUP = 'aws_autoscaling_group" "web"';

describe("editing", () => {
  const inEditor = editorSession();

  inEditor("a warning is shown, and its quick fix is saved to disk", {}, async (editor) => {
    await editor.goTo("main.tf", "LastScanned");
    await editor.page.locator(".squiggly-warning").waitFor();
    await editor.hover(/LastScanned.*iac-ls/s);
    await editor.quickFix('tags["LastScanned"]');
    await editor.page.keyboard.press("Enter");
    await editor.saveUntil("main.tf", /ignore_changes = \[tags\["LastScanned"\]\]/);
    await editor.page.locator(".squiggly-warning").waitFor({ state: "detached" });
  });

  inEditor("the hover's links open a dependency, copy the command and show the whole answer", {}, async (editor) => {
    const hover = async () => {
      await editor.goTo("main.tf", GROUP);
      return editor.hover("aws_lb_target_group.admin");
    };
    await (await hover()).getByRole("link", { name: "aws_lb_target_group.admin" }).first().click();
    await editor.expectCursorOnLineOf("pools.tf", '"admin"');

    await (await hover()).locator('a[data-href^="command:iac-ls.copyCommand"]').click();
    await editor.expectClipboard("terraform plan -target=aws_autoscaling_group.web");

    await (await hover()).locator('a[data-href^="command:iac-ls.showImpact"]').first().click();
    await editor.impactView.locator('[data-id="module.network.aws_vpc.main"]').waitFor();
  });

  inEditor("the command is quoted for the terminal, unless the setting names a shell", {}, async (editor, server) => {
    const expectCopy = async (command: string) => {
      await editor.goTo("main.tf", GROUP);
      await editor.hover(command);
      await editor.run("iac-ls: Copy Plan Command for This Block");
      await editor.expectClipboard(command);
    };
    // Only the program's name matters, so PowerShell itself is not needed.
    const pwsh = path.join(server.scratch, "pwsh");
    symlinkSync("/bin/sh", pwsh);
    const terminal = {
      "terminal.integrated.profiles.linux": { mine: { path: pwsh } },
      "terminal.integrated.defaultProfile.linux": "mine",
    };
    server.setMachineSettings(terminal);
    await expectCopy("terraform plan '-target=aws_autoscaling_group.web'");
    server.setMachineSettings({ ...terminal, "iac-ls.shell": "bash", "iac-ls.engine": "tofu" });
    await expectCopy("tofu plan -target=aws_autoscaling_group.web");
  });

  inEditor("rename changes the references and adds a moved block", {}, async (editor) => {
    await editor.goTo("pools.tf", 'shop" {');
    await editor.hover("aws_lb_target_group.shop");
    await editor.page.keyboard.press("F2");
    await editor.page.locator(".rename-box input:focus").fill("store");
    await editor.page.keyboard.press("Enter");
    await editor.saveUntil("pools.tf", /resource "aws_lb_target_group" "store"/);
    assert.match(editor.read("pools.tf"), /aws_lb_target_group\.store\.arn/);
    assert.match(
      editor.read("pools.tf"),
      /moved \{\s+from = aws_lb_target_group\.shop\s+to\s+= aws_lb_target_group\.store\s+\}/,
    );
  });

  inEditor("a code lens opens the impact view, and the setting removes it", {}, async (editor, server) => {
    await editor.goTo("pools.tf", "locals");
    const lenses = editor.page.locator(".codelens-decoration a", { hasText: "target" });
    await lenses.first().click();
    await editor.impactView.getByRole("heading", { name: /^aws_lb_target_group\./ }).waitFor();
    server.setMachineSettings({ "iac-ls.codeLens": false });
    await eventually(async () => assert.equal(await lenses.count(), 0));
  });

  const outside = { "deploy.sh": "terraform output -raw group_name\n" };
  inEditor("a rename lets the user accept a use outside the configuration", outside, async (editor) => {
    await editor.goTo("main.tf", 'group_name" {');
    await editor.expectServer("running");
    await editor.page.keyboard.press("F2");
    await editor.page.locator(".rename-box input:focus").fill("pool");
    await editor.page.keyboard.press("Enter");

    const preview = editor.page.locator(".bulk-edit-panel");
    const doubt = preview.locator(".monaco-list-row", { hasText: "terraform output" });
    await doubt.locator("input[type=checkbox]:not(:checked)").click();
    await preview.getByRole("button", { name: "Apply" }).click();

    await editor.run("File: Save All");
    await eventually(() => assert.equal(editor.read("deploy.sh"), "terraform output -raw pool\n"));
    assert.match(editor.read("main.tf"), /output "pool"/);
  });

  // The JSON file is first, because it alone must be enough to start the server.
  const broken = {
    "a/main.tf.json": '{"output": {"b": {"value": "${var.broken}"}}}\n',
    "b/main.tofu": "broken = [\n",
    "c/main.tftest.hcl": "broken = [\n",
    "d/prod.tfvars": "broken = [\n",
    "e/terragrunt.hcl": "broken = [\n",
  };
  inEditor("every kind of file is checked", broken, async (editor) => {
    for (const file of Object.keys(broken)) {
      await editor.goTo(file, "broken");
      await editor.page.locator(`.monaco-editor[data-uri$="/${file}"] .squiggly-error`).first().waitFor();
      const problem = editor.page.locator(".zone-widget", { hasText: path.basename(file) }).getByText("iac-ls");
      // As a file opens, its pushed diagnostics give way to pulled ones, so for a moment it may have none.
      await eventually(async () => {
        await editor.page.keyboard.press("Alt+F8");
        await problem.waitFor(ATTEMPT);
      });
    }
  });
});
