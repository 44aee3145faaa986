// The words above the graph.

import type { Answer } from "../protocol";
import { byId, html } from "./dom";
import { summary } from "./wording";

/** Fills in the title, the summary, the command and the notes. */
export function drawHeader(answer: Answer, rootName: string): void {
  byId("title").replaceChildren(answer.targets.join(", "), " ", html("span", { class: "quiet" }, `in ${rootName}`));
  byId("summary").textContent = summary(answer);
  byId("command").textContent = answer.command;
  byId("command-row").hidden = answer.command === "";
  byId("notes").replaceChildren(...notesOf(answer));
}

/** Replaces the notes with why the answer could not be refreshed. */
export function drawProblem(message: string): void {
  byId("notes").replaceChildren(html("li", { class: "warning" }, `${message} What is shown may be out of date.`));
}

function notesOf(answer: Answer): HTMLElement[] {
  const notes: HTMLElement[] = [];

  if (answer.mode === "exclude" && answer.command.startsWith("terraform ")) {
    notes.push(note("warning", "Only OpenTofu has `-exclude`. Terraform refuses this command."));
  }
  for (const { address } of answer.unmatched) {
    notes.push(
      note("warning", `No block has the address \`${address}\`. If it was renamed, open the view from it again.`),
    );
  }
  for (const { address, reason } of answer.incomplete) {
    notes.push(note("warning", `\`${address}\` could hide more: ${reason}`));
  }
  for (const { message } of answer.notes) {
    notes.push(note("info", message));
  }

  return notes;
}

/** Code in `text` is between backticks. */
function note(severity: "warning" | "info", text: string): HTMLElement {
  const parts = text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
  return html("li", { class: severity }, ...parts);
}
