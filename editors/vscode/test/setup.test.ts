import { createVSIX } from "@vscode/vsce";
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { describe } from "node:test";
import { SERVER } from "../scripts/paths";
import type { CodeServer } from "./support/code-server";
import { editorSession } from "./support/session";
import { ATTEMPT, eventually } from "./support/waiting";

/** Runs the real server, and appends all that it is sent to a file beside itself. */
function recordingServer(folder: string) {
  const program = path.join(folder, "recording-server");
  writeFileSync(program, `#!/bin/sh\ntee -a "$0.input" | '${SERVER}' "$@"\n`, { mode: 0o755 });
  const input = () => (existsSync(`${program}.input`) ? readFileSync(`${program}.input`, "utf8") : "");
  return { program, input };
}

describe("without a bundled server", () => {
  const inEditor = editorSession({
    prepare: (server) => rmSync(path.join(server.installedExtension, "server"), { recursive: true }),
  });

  inEditor("a message says what to do, and doing it starts the server", {}, async (editor, server) => {
    const missing = path.join(server.scratch, "nothing-here");
    server.setMachineSettings({ "iac-ls.server.path": missing });
    await editor.goTo("main.tf", "LastScanned");
    await editor.expectServer("failed", `There is no program at ${missing}`);
    const message = editor.notification(`There is no program at ${missing}. Correct iac-ls.server.path`);
    await message.getByRole("button", { name: "Open Setting" }).click();
    await editor.page.locator(".settings-editor .setting-item", { hasText: "The server to run" }).waitFor();

    server.setMachineSettings({ "iac-ls.server.path": SERVER });
    await editor.expectServer("running");
    await editor.page.locator(".squiggly-warning").waitFor();
  });

  inEditor("a program that is not the server is reported, and can be replaced", {}, async (editor, server) => {
    server.setMachineSettings({ "iac-ls.server.path": "false" });
    await editor.goTo("main.tf", "LastScanned");
    await editor.notification("false is iac-ls, built for this platform.").waitFor();
    await editor.expectServer("failed");
    server.setMachineSettings({ "iac-ls.server.path": SERVER });
    await editor.expectServer("running");
    await editor.page.locator(".squiggly-warning").waitFor();
  });

  inEditor("the status item restarts the server and shows the log", {}, async (editor, server) => {
    const { program, input } = recordingServer(path.dirname(editor.folder));
    server.setMachineSettings({ "iac-ls.server.path": program });
    await editor.goTo("main.tf", "LastScanned");
    const status = editor.page.getByRole("button", { name: new RegExp(`iac-ls: running.*${program}`) });
    const choose = async (label: string) => {
      await status.click();
      await editor.page.locator(".quick-input-widget .monaco-list-row", { hasText: label }).click();
    };
    await choose("Restart Server");
    await eventually(() => assert.equal(input().match(/"method":"initialized"/g)?.length, 2));
    await editor.page.locator(".squiggly-warning").waitFor();
    // A click in the first instant of a reopened menu can close it without choosing.
    await eventually(async () => {
      await choose("Show Log");
      await editor.page.locator(".output-view", { hasText: "recording-server" }).waitFor(ATTEMPT);
    });
  });
});

describe("what a workspace may set", () => {
  const inEditor = editorSession({ asksForTrust: true });
  const files = {
    ".vscode/settings.json": JSON.stringify({
      "iac-ls.server.path": "/from/the/workspace",
      "iac-ls.fetchSchemas": true,
      "iac-ls.schemaFile": "schemas.json",
    }),
    "schemas.json": '{"format_version": "1.0", "provider_schemas": {}}',
  };

  inEditor(
    "never the server or fetchSchemas, and schemaFile only once it is trusted",
    files,
    async (editor, server) => {
      const { program, input } = recordingServer(path.dirname(editor.folder));
      server.setMachineSettings({ "iac-ls.server.path": program, "iac-ls.fetchSchemas": true, "iac-ls.shell": "fish" });
      await editor.goTo("main.tf", "LastScanned");
      await editor.page.locator(".squiggly-warning").waitFor();
      await eventually(() => assert.match(input(), /"shell":"fish"/));
      assert.doesNotMatch(input(), /"fetchSchemas":true|schemas\.json/);

      server.setMachineSettings({ "iac-ls.server.path": program, "iac-ls.shell": "zsh" });
      await eventually(() => assert.match(input(), /"shell":"zsh"/));
      await editor.run("Workspaces: Manage Workspace Trust");
      await editor.page
        .getByRole("button", { name: /^Trust\b/ })
        .first()
        .click();
      await eventually(() => assert.match(input(), /"schemaFile":"schemas\.json"/));
      assert.doesNotMatch(input(), /"fetchSchemas":true/);

      server.setMachineSettings({ "iac-ls.server.path": program, "iac-ls.fetchSchemas": true });
      await eventually(() => assert.match(input(), /"fetchSchemas":true/));
    },
  );
});

/** Claims files with the language ids of HashiCorp's, OpenTofu's and Terragrunt's extensions. */
async function installRival(server: CodeServer): Promise<void> {
  const cwd = path.join(server.scratch, "rival");
  const languages = [
    ...["terraform", "opentofu"].map((id) => ({ id, extensions: [".tf"] })),
    { id: "terraform-stack", extensions: [".tfcomponent.hcl"] },
    { id: "terragrunt", filenames: ["terragrunt.hcl"] },
  ];
  const manifest = {
    name: "rival",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "*" },
    contributes: { languages },
  };
  mkdirSync(cwd);
  writeFileSync(path.join(cwd, "package.json"), JSON.stringify(manifest));
  writeFileSync(path.join(cwd, ".vscodeignore"), "");
  const packagePath = path.join(server.scratch, "rival.vsix");
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  server.install(packagePath);
}

describe("beside another extension that claims the files", () => {
  const inEditor = editorSession({ prepare: installRival, settings: { "iac-ls.companionMode": true } });
  const files = { ".vscode/settings.json": JSON.stringify({ "files.associations": { "pools.tf": "plaintext" } }) };

  inEditor("the server works whatever the language id", files, async (editor) => {
    const language = editor.page.locator("#status\\.editor\\.mode");
    await editor.goTo("pools.tf", 'aws_lb_target_group" "shop"');
    await language.getByText("Plain Text").waitFor();
    await editor.hover("module.network.aws_vpc.main");
    await editor.goTo("main.tf", "LastScanned");
    await language.getByText("OpenTofu").waitFor();
    await editor.page.locator(".squiggly-warning").waitFor();
  });

  const claimed = {
    "unit/terragrunt.hcl": 'terraform {\n  source = "../network"\n}\n\ninputs = {\n  colour = "red"\n}\n',
    "stack/main.tfcomponent.hcl": 'output "a" {\n  type  = string\n  value = var.missing\n}\n',
  };
  inEditor("so it does in units and stacks", claimed, async (editor, server) => {
    server.setMachineSettings({ "iac-ls.companionMode": false });
    const language = editor.page.locator("#status\\.editor\\.mode");

    await editor.goTo("unit/terragrunt.hcl", "colour");
    await language.getByText("terragrunt").waitFor();
    await editor.hover("unknown-unit-input");

    await editor.goTo("stack/main.tfcomponent.hcl", "missing");
    await language.getByText("terraform-stack").waitFor();
    await editor.hover(/missing.*iac-ls/s);
  });
});
