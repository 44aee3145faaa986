// The commands that show and change what the answers rest on.

import * as vscode from "vscode";
import { isServed } from "../documents";
import { messageOf, showError } from "../errors";
import { rootName } from "../impact/roots";
import type { ContextQuery, ModuleContext } from "../protocol";
import type { Server } from "../server";
import type { Choices } from "./choices";
import { withoutIcons } from "./wording";

const WORKSPACE_NAME = /^[\w.~$&+=:@-]+$/;
const OTHER_WORKSPACE = "Another Workspace…";

/** Registers `iac-ls.chooseContext` and `iac-ls.showSkipped`. */
export function registerContextCommands(server: Server, choices: Choices): vscode.Disposable {
  const register = (command: string, use: (module: ModuleContext) => Promise<unknown>) =>
    vscode.commands.registerCommand(command, async (argument: unknown) => {
      try {
        const query = isQuery(argument) ? argument : activeDocument();
        const module = query && (await server.context({ ...query, alternatives: true })).module;

        if (module) await use(module);
        else void vscode.window.showInformationMessage("Open a file of a module or a Terragrunt unit first.");
      } catch (error) {
        void showError(messageOf(error));
      }
    });

  return vscode.Disposable.from(
    register("iac-ls.chooseContext", (module) => chooseContext(module, choices)),
    register("iac-ls.showSkipped", showSkipped),
  );
}

/** Asks about the file that is being edited, if the server has it. */
export function activeDocument(): ContextQuery | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const document = editors.find((editor) => editor && isServed(editor.document))?.document;

  return document && { textDocument: { uri: document.uri.toString() } };
}

function isQuery(argument: unknown): argument is ContextQuery {
  return typeof argument === "object" && argument !== null && ("textDocument" in argument || "folder" in argument);
}

async function chooseContext(module: ModuleContext, choices: Choices): Promise<void> {
  const items = [
    {
      label: "Workspace",
      description: module.assumed.workspace ?? "unknown",
      run: () => chooseWorkspace(module, choices),
    },
    {
      label: "Variable Files",
      description: withoutIcons(module.chosenVarFiles.join(", ")) || "only those that load unasked",
      run: () => chooseVarFiles(module, choices),
    },
    { label: "Forget My Choices", description: "and go by the settings", run: () => choices.forget() },
  ];

  const root = withoutIcons(rootName(module.root));
  if (module.roots.length > 1) {
    const description = module.rootsInUse > 1 ? `all ${module.rootsInUse} that call this module` : root;
    items.unshift({ label: "Root Module", description, run: () => chooseRoot(module, choices) });
  }

  const chosen = await vscode.window.showQuickPick(items, { title: `What to assume for ${rootName(module.root)}` });
  await chosen?.run();
}

async function chooseRoot(module: ModuleContext, choices: Choices): Promise<void> {
  const items = module.roots.map((root) => ({ label: withoutIcons(rootName(root)), root }));
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: "Answer for which root module?" });

  if (chosen) await choices.pickRoot(pathOf(chosen.root));
}

async function chooseWorkspace(module: ModuleContext, choices: Choices): Promise<void> {
  let workspace = await vscode.window.showQuickPick([...(module.workspaces ?? []), OTHER_WORKSPACE], {
    placeHolder: "Which workspace? Terraform's own selection stays as it is.",
  });

  if (workspace === OTHER_WORKSPACE) {
    workspace = await vscode.window.showInputBox({
      prompt: "The workspace's name",
      validateInput: (name) => (WORKSPACE_NAME.test(name) ? undefined : "Use letters, digits, - and _."),
    });
  }
  if (workspace) await choices.pickFor(pathOf(module.root), { workspace });
}

async function chooseVarFiles(module: ModuleContext, choices: Choices): Promise<void> {
  // A later file wins, so those that are chosen keep their order.
  const files = [...new Set([...module.chosenVarFiles, ...(module.varFiles ?? [])])];
  if (files.length === 0) {
    void vscode.window.showInformationMessage("This root module has no variable files to choose from.");
    return;
  }

  const items = files.map((file) => ({
    label: withoutIcons(file),
    file,
    picked: module.chosenVarFiles.includes(file),
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    canPickMany: true,
    placeHolder: "Which files would you pass with -var-file?",
  });

  if (chosen) await choices.pickFor(pathOf(module.root), { varFiles: chosen.map(({ file }) => file) });
}

async function showSkipped(module: ModuleContext): Promise<void> {
  if (module.skipped.length === 0) {
    void vscode.window.showInformationMessage("No module, provider or file of this root was skipped.");
    return;
  }

  const items = module.skipped.map(({ kind, name, reason }) => ({
    label: withoutIcons(name),
    description: kind,
    detail: withoutIcons(reason),
  }));
  await vscode.window.showQuickPick(items, { title: `Not looked into in ${rootName(module.root)}` });
}

function pathOf(uri: string): string {
  return vscode.Uri.parse(uri).fsPath;
}
