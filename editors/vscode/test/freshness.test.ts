import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { editorSession } from "./support/session";
import { eventually } from "./support/waiting";
import type { Workbench } from "./support/workbench";

async function expectErrors(editor: Workbench, count: number): Promise<void> {
  const problems = editor.page.locator("#status\\.problems");
  await eventually(async () => assert.equal((await problems.innerText()).trim().split(/\s+/)[0], String(count)));
}

describe("nothing is stale", () => {
  const inEditor = editorSession();
  const mistake = "locals {\n  a = var.missing\n}\n";

  inEditor("problems appear before any file is opened", { "bad.tf": mistake }, async (editor) => {
    await expectErrors(editor, 1);
  });

  inEditor("the tab of a removed file declares nothing", { "old.tf": mistake }, async (editor) => {
    await editor.goTo("old.tf", "locals");
    await expectErrors(editor, 1);

    rmSync(path.join(editor.folder, "old.tf"));
    writeFileSync(path.join(editor.folder, "new.tf"), 'locals {\n  a = 1\n}\noutput "a" {\n  value = local.a\n}\n');
    await expectErrors(editor, 0);

    await editor.run("iac-ls: Restart Server");
    writeFileSync(path.join(editor.folder, "other.tf"), "locals {\n  b = [var.x, var.y, var.z]\n}\n");
    await expectErrors(editor, 3);
  });

  inEditor("a lens follows typing in another file", {}, async (editor) => {
    await editor.goTo("main.tf", 'aws_autoscaling_group" "web"');
    const lens = (text: string) => editor.page.locator(".codelens-decoration a", { hasText: text }).first();
    await lens("pulls in 7").waitFor();

    await editor.run("View: Split Editor Right");
    await editor.goTo("pools.tf", "aws_lb_target_group.admin.arn");
    await editor.page.keyboard.press("Control+/");
    await lens("pulls in 6").waitFor();
  });

  const byWorkspace = {
    "app/app.tf": [
      'variable "extra" {\n  default = 0\n}',
      'locals {\n  base = yamldecode(file("sizes.yaml"))[terraform.workspace]\n}',
      'resource "terraform_data" "node" {\n  count = local.base + var.extra + (terraform.workspace == "prod" ? 1 : 0)\n}\n',
    ].join("\n"),
    "app/sizes.yaml": "default: 2\nprod: 4\n",
    "app/big.tfvars": "extra = 10\n",
  };
  inEditor("the view follows the picker, and a file that the configuration reads", byWorkspace, async (editor) => {
    const view = await editor.showImpact("app/app.tf", '"node"', "Tree");
    await view.getByText("2 instances").waitFor();

    writeFileSync(path.join(editor.folder, "app", "sizes.yaml"), "default: 3\nprod: 4\n");
    await view.getByText("3 instances").waitFor();

    await view.getByRole("button", { name: "Change" }).click();
    await editor.choose("Workspace");
    await editor.choose("prod");
    await view.getByText("5 instances").waitFor();
    await view.locator("#command", { hasText: "TF_WORKSPACE=prod" }).waitFor();
    await editor.status.getByText("Terraform · app · prod").waitFor();

    await editor.status.click();
    await editor.choose("Choose Root");
    await editor.choose("only those that load unasked");
    await editor.choose("big.tfvars");
    await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await view.getByText("15 instances").waitFor();
    await view.locator("#assumed", { hasText: "big.tfvars" }).waitFor();
  });
});
