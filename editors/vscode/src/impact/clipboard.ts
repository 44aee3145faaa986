// Hands the plan command to the user.

import * as vscode from "vscode";
import type { Answer } from "../protocol";

const CONFIRMATION_MS = 4000;

/** Copies the answer's command, and says so in the status bar. */
export async function copyPlanCommand(answer: Answer): Promise<void> {
  await vscode.env.clipboard.writeText(answer.command);
  vscode.window.setStatusBarMessage("$(check) Copied the plan command", CONFIRMATION_MS);
}
