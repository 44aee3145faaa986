// The commands that ask what a targeted plan takes.

import * as vscode from "vscode";
import { isServed } from "../documents";
import { messageOf, showError } from "../errors";
import type { Answer, BlockQuery } from "../protocol";
import type { Server } from "../server";
import { copyPlanCommand } from "./clipboard";
import { ImpactPanel } from "./panel";
import { chooseRoot } from "./roots";

/** Registers `iac-ls.showImpact` and `iac-ls.copyCommand`. At most one impact view is open. */
export function registerImpactCommands(server: Server, extensionUri: vscode.Uri): vscode.Disposable {
  let panel: ImpactPanel | undefined;
  const show = (answer: Answer) => {
    if (panel) panel.show(answer);
    else panel = new ImpactPanel(server, extensionUri, answer, () => (panel = undefined));
  };

  const register = (command: string, use: (answer: Answer) => unknown) =>
    vscode.commands.registerCommand(command, async (argument: unknown) => {
      try {
        const query = isBlockQuery(argument) ? argument : blockAtCursor();
        const answer = await answerFor(server, query);
        if (answer) await use(answer);
      } catch (error) {
        void showError(messageOf(error));
      }
    });

  return vscode.Disposable.from(register("iac-ls.showImpact", show), register("iac-ls.copyCommand", copyPlanCommand), {
    dispose: () => panel?.close(),
  });
}

/** The palette passes nothing, and the context menu passes a URI. */
function isBlockQuery(argument: unknown): argument is BlockQuery {
  return typeof argument === "object" && argument !== null && "textDocument" in argument && "position" in argument;
}

function blockAtCursor(): BlockQuery | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isServed(editor.document)) return undefined;

  const { line, character } = editor.selection.active;
  return { textDocument: { uri: editor.document.uri.toString() }, position: { line, character } };
}

async function answerFor(server: Server, query: BlockQuery | undefined): Promise<Answer | undefined> {
  if (query?.root !== undefined && query.block !== undefined) {
    const [answer] = await server.impact({ root: query.root, block: query.block });
    if (!answer) throw new Error(`The configuration no longer has ${query.block}.`);
    return answer;
  }

  const answers = query ? await server.impact(query) : [];
  if (answers.length === 0) {
    void vscode.window.showInformationMessage("Put the cursor in a resource, data source or module call first.");
    return undefined;
  }

  const meant = query?.answer === undefined ? undefined : answers[query.answer];
  return meant ?? chooseRoot(answers);
}
