// Hands the plan command to the user.

import * as vscode from "vscode";
import { withoutIcons } from "../context/wording";
import { showError } from "../errors";
import type { Answer } from "../protocol";
import { rootName } from "./roots";

/** How long the status bar says that something was copied. */
export const CONFIRMATION_MS = 4000;

/** Copies the answer's command and says so in the status bar, or says why there is none. */
export async function copyPlanCommand(answer: Answer): Promise<void> {
  if (answer.command === "") {
    const reason = answer.notes.find(({ code }) => code === "no-address");
    void showError(`Nothing was copied. ${reason?.message ?? "There is no command for this block."}`);
    return;
  }

  await vscode.env.clipboard.writeText(answer.command);

  const isWidened = answer.notes.some(({ code }) => code === "widened");
  const what = isWidened ? "$(warning) Copied a plan command for the whole module" : "$(check) Copied the plan command";

  // A unit's folder is seldom the one that holds the block.
  vscode.window.setStatusBarMessage(`${what}, to run in ${withoutIcons(rootName(answer.root))}`, CONFIRMATION_MS);
}
