import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an error with buttons, each of which runs a command. */
export async function showError(message: string, ...buttons: vscode.Command[]): Promise<void> {
  // A notification makes a link of `[label](target)`, which a path or a key could hold.
  const chosen = await vscode.window.showErrorMessage(message.replaceAll("](", "]\u200b("), ...buttons);
  if (chosen) await vscode.commands.executeCommand(chosen.command, ...((chosen.arguments ?? []) as unknown[]));
}
