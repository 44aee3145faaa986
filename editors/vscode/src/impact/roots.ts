// Names root modules, and lets the user choose among them.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Answer } from "../protocol";

/** The folder of a root module, as the user knows it. */
export function rootName(uri: string): string {
  const root = vscode.Uri.parse(uri);
  const folder = vscode.workspace.getWorkspaceFolder(root);
  if (!folder) return root.fsPath;

  return path.join(folder.name, path.relative(folder.uri.fsPath, root.fsPath));
}

/** Asks which is meant when several root modules reach a block. */
export async function chooseRoot(answers: Answer[]): Promise<Answer | undefined> {
  if (answers.length === 1) return answers[0];

  const items = answers.map((answer) => ({
    label: rootName(answer.root),
    detail: answer.block,
    answer,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    placeHolder: "Plan from which root module?",
    matchOnDetail: true,
  });
  return chosen?.answer;
}
