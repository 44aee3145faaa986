import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import type { FrameLocator } from "playwright-core";
import { largeConfiguration } from "./support/large";
import { editorSession } from "./support/session";
import { eventually } from "./support/waiting";

const GROUP = 'aws_autoscaling_group" "web"';
const POOLS = ["admin", "api", "shop"].map((name) => `aws_lb_target_group.${name}`);

function button(view: FrameLocator, name: string) {
  return view.getByRole("button", { name, exact: true });
}

async function expectBoxes(view: FrameLocator, expected: string[]): Promise<void> {
  await eventually(async () => {
    const shown = await view.locator(".box").evaluateAll((boxes) => boxes.map((box) => box.getAttribute("data-id")));
    assert.deepEqual(shown.sort(), expected.toSorted());
  });
}

async function expectCount(view: FrameLocator, selector: string, expected: number): Promise<void> {
  await eventually(async () => assert.equal(await view.locator(selector).count(), expected));
}

describe("the impact view", () => {
  const inEditor = editorSession();

  inEditor("groups what is pulled in by module, and opens blocks and references", {}, async (editor) => {
    const view = await editor.showImpact("main.tf", GROUP, "Graph");
    const network = ["module.network.aws_subnet.private", "module.network.aws_vpc.main"];
    const root = ["aws_autoscaling_group.web", "aws_launch_template.web", "data.aws_ami.web", ...POOLS];
    await expectBoxes(view, [...root, ...network]);
    await view.getByText("Targeting it also plans 6 resources and 1 data source.").waitFor();

    await button(view, "module.network.aws_subnet.private").click();
    await editor.expectCursorOnLineOf("network/main.tf", '"private"');
    await button(view, "Reference that brings in data.aws_ami.web").locator("text").click();
    await editor.expectCursorOnLineOf("main.tf", "image_id");
    await button(view, "aws_lb_target_group.api").press("Enter");
    await editor.expectCursorOnLineOf("pools.tf", '"api"');

    await button(view, "Fold module.network").click();
    await expectBoxes(view, [...root, "module.network"]);

    await button(view, "List").click();
    await expectCount(view, ".resource", 8);
    await view.getByRole("button", { name: ": aws_lb_target_group.admin" }).click();
    await editor.expectCursorOnLineOf("pools.tf", "aws_lb_target_group.admin.arn");
  });

  inEditor("has destroy and exclude modes", {}, async (editor) => {
    const view = await editor.showImpact("pools.tf", '"shop"', "Graph");
    await expectBoxes(view, ["aws_lb_target_group.shop", "module.network.aws_vpc.main"]);

    await button(view, "Destroy").click();
    await expectBoxes(view, ["aws_lb_target_group.shop", "aws_autoscaling_group.web"]);
    await button(view, "Copy").click();
    await editor.expectClipboard("terraform plan -destroy -target=aws_lb_target_group.shop");
    await button(view, "Reference that brings in aws_autoscaling_group.web").locator("text").first().click();
    await editor.expectCursorOnLineOf("main.tf", "target_group_arns");

    await button(view, "Exclude").click();
    await view.getByText("also leaves out 1 resource. The plan keeps 5 resources and 1 data source.").waitFor();
    await view.getByText("plan -exclude=aws_lb_target_group.shop").waitFor();
    await expectBoxes(view, ["aws_lb_target_group.shop", "aws_autoscaling_group.web"]);
  });

  inEditor("follows unsaved edits, changes on disk and the theme", {}, async (editor, server) => {
    const view = await editor.showImpact("main.tf", GROUP, "Graph");
    await editor.goTo("main.tf", "target_group_arns");
    await editor.page.keyboard.press("Control+/");
    await expectCount(view, ".box", 5);
    assert.equal(await button(view, "aws_lb_target_group.shop").count(), 0);

    const network = editor.read("network/main.tf").replace("aws_subnet.private[*].id", "[]");
    writeFileSync(path.join(editor.folder, "network", "main.tf"), network);
    await expectBoxes(view, ["aws_autoscaling_group.web", "aws_launch_template.web", "data.aws_ami.web"]);

    const textColour = () =>
      view
        .locator(".box .first")
        .first()
        .evaluate((text) => getComputedStyle(text).fill);
    const onDark = await textColour();
    server.setMachineSettings({ "workbench.colorTheme": "Light Modern" });
    await view.locator("body.vscode-light").waitFor();
    assert.notEqual(await textColour(), onDark);
  });

  const markup = { "odd.tf": 'resource "terraform_data" "odd" {\n  for_each = toset(["<img src=x>"])\n}\n' };
  inEditor("shows keys as text, and runs no inline script", markup, async (editor) => {
    const view = await editor.showImpact("odd.tf", '"odd"', "Graph");
    assert.match((await view.locator(".box title").textContent()) ?? "", /odd\["<img src=x>"\]/);
    assert.equal(await view.locator("img").count(), 0);
    const ranInlineScript = await view.locator("body").evaluate((body) => {
      body.append(Object.assign(document.createElement("script"), { text: "document.body.dataset.ran = 'yes'" }));
      return "ran" in body.dataset;
    });
    assert.equal(ranInlineScript, false);
  });

  const zones = {
    "zones.tf": 'module "zone" {\n  source   = "./zone"\n  for_each = toset(["a"])\n}\n',
    "zone/disk.tf": 'resource "terraform_data" "disk" {\n}\nresource "terraform_data" "next" {\n}\n',
  };
  inEditor(
    "follows its block through new keys and names, and has nothing to copy without it",
    zones,
    async (editor) => {
      const view = await editor.showImpact("zone/disk.tf", '"disk"');
      const command = view.locator("#command");
      await button(view, "Destroy").click();
      await command.getByText('module.zone["a"].terraform_data.disk').waitFor();

      writeFileSync(path.join(editor.folder, "zones.tf"), zones["zones.tf"].replace('"a"', '"b"'));
      await command.getByText('module.zone["b"].terraform_data.disk').waitFor();

      await view.locator(".box, .node").first().click();
      await editor.expectCursorOnLineOf("zone/disk.tf", "disk");
      await editor.goTo("zone/disk.tf", 'disk"');
      await editor.page.keyboard.type("big_");
      await command.getByText("terraform_data.big_disk").waitFor();
      await button(view, "Copy").click();
      await editor.expectClipboard((await command.textContent()) ?? "");

      await view.locator(".box, .node").first().click();
      await editor.expectCursorOnLineOf("zone/disk.tf", "disk");
      await editor.page.keyboard.press("Control+Home");
      await editor.page.keyboard.press("Shift+ArrowDown");
      await editor.page.keyboard.press("Shift+ArrowDown");
      await editor.page.keyboard.press("Delete");
      await view.getByText("no longer has").waitFor();
      assert.equal(await button(view, "Copy").count(), 0);
      await expectCount(view, ".box, .node", 0);

      await editor.page.keyboard.press("Control+Z");
      await command.getByText("terraform_data.big_disk").waitFor();
    },
  );

  const remote = {
    "remote.tf": [
      'resource "terraform_data" "seed" {}',
      'module "far" {\n  source = "acme/far/aws"\n  seed   = terraform_data.seed.id\n}',
      'resource "terraform_data" "user" {\n  input = module.far.id\n}\n',
    ].join("\n"),
  };
  inEditor("draws a module that is not installed as a closed box", remote, async (editor) => {
    const view = await editor.showImpact("remote.tf", '"user"', "Graph");
    await expectBoxes(view, ["terraform_data.user", "module.far", "terraform_data.seed"]);
    await view.locator(".box.closed text", { hasText: "terraform get" }).waitFor();
    await expectCount(view, '.arrow[data-id="module.far terraform_data.seed"]', 1);
    await editor.status.getByText("1 skipped").waitFor();
  });

  inEditor("is a tree in a narrow column, which the keyboard walks", largeConfiguration(), async (editor) => {
    await editor.page.setViewportSize({ width: 1100, height: 700 });
    const view = await editor.showImpact("large/everything.tf", '"everything"');
    const { keyboard } = editor.page;
    await expectCount(view, ".node.folded", 20);
    assert.equal(await view.locator(".node").first().getAttribute("data-id"), "terraform_data.everything");
    assert.ok(await view.locator("#tree").evaluate((tree) => tree.scrollWidth <= tree.clientWidth));

    await view.locator(".node").first().focus();
    await keyboard.press("ArrowDown");
    await keyboard.press("ArrowRight");
    await expectCount(view, ".node.folded", 19);
    await keyboard.press("ArrowLeft");
    await expectCount(view, ".node.folded", 20);

    await keyboard.type("/service_12.terraform_data.part_19");
    await keyboard.press("Enter");
    await keyboard.press("Enter");
    await editor.expectCursorOnLineOf("large/service/parts.tf", '"part_19"');
  });

  const secondRoot = { "staging/network.tf": 'module "shared" {\n  source = "../network"\n  zones  = []\n}\n' };
  inEditor("asks for a block, and for the root when several reach it", secondRoot, async (editor) => {
    await editor.goTo("network/main.tf", "variable");
    await editor.run("iac-ls: Show Impact of Targeting This Block");
    await editor.notification("Put the cursor in a resource").waitFor();

    await editor.goTo("network/main.tf", 'aws_vpc" "main"');
    await editor.hover("module.shared");
    await editor.run("iac-ls: Show Impact of Targeting This Block");
    await editor.page.locator(".quick-input-widget .monaco-list-row", { hasText: "demo/staging" }).click();
    await editor.impactView.locator('[data-id="module.shared.aws_vpc.main"]').waitFor();
  });

  inEditor("stays usable with 500 resources", largeConfiguration(), async (editor) => {
    const view = await editor.showImpact("large/everything.tf", '"everything"', "Graph");
    await view.getByText("also plans 499 resources").waitFor();
    await expectCount(view, ".box.folded", 20);
    const target = await button(view, "terraform_data.everything").boundingBox();
    const pane = await view.locator("#graph").boundingBox();
    assert.ok(target && pane && target.height >= 30, "the target is large enough to read");
    assert.ok(target.y >= pane.y && target.y + target.height <= pane.y + pane.height, "the target is in view");

    await button(view, "Unfold module.service_7").click();
    await expectCount(view, ".box", 100 + 19 + 20);
    await button(view, "Unfold All").click();
    await expectCount(view, ".box", 500);
    await button(view, "Fit").click();
    assert.ok(await view.locator("#graph").evaluate((graph) => graph.scrollHeight <= graph.clientHeight));

    await view.getByLabel("Filter by address").fill("service_12.terraform_data.part_19");
    const chain = [0, 1, 6, 19].map((index) => `module.service_12.terraform_data.part_${index}`);
    await expectBoxes(view, ["terraform_data.everything", ...chain]);
    await button(view, "module.service_12.terraform_data.part_19").click();
    await editor.expectCursorOnLineOf("large/service/parts.tf", '"part_19"');

    await view.getByLabel("Filter by address").fill("");
    await button(view, "List").click();
    await expectCount(view, ".resource", 500);
  });
});
