// The words above the graph.

import type { Answer } from "../protocol";
import { byId, html } from "./dom";
import { summary } from "./wording";

/** With more notes than this, they start out folded, to leave room for the answer. */
const MAX_OPEN_NOTES = 2;

/** Fills in the title, the summary, the command, the assumptions and the notes. */
export function drawHeader(answer: Answer, rootName: string): void {
  const title = answer.block ?? answer.targets.join(", ");
  byId("title").replaceChildren(title, " ", html("span", { class: "quiet" }, `in ${rootName}`));
  byId("summary").textContent = summary(answer);
  byId("assumed").replaceChildren(...withCode(answer.assumed.message));

  showCommand(answer.command);
  byId("notes").replaceChildren(...notesOf(answer));
}

/** Says why there is no answer. Nothing of the last one stays. */
export function drawProblem(subject: string, message: string): void {
  byId("title").textContent = subject;
  byId("summary").textContent = "";

  showCommand("");
  byId("notes").replaceChildren(note("warning", message));
}

function showCommand(command: string): void {
  byId("command").textContent = command;
  byId("command-row").hidden = command === "";
}

/** What is wrong with the command is always in sight. */
function notesOf(answer: Answer): HTMLElement[] {
  const warnings: HTMLElement[] = [];
  const others: HTMLElement[] = [];

  for (const { address, reason } of answer.incomplete) {
    others.push(note("warning", `\`${address}\` could hide more: ${reason}`));
  }
  for (const { code, message } of answer.notes) {
    if (code === "no-address" || code === "widened") warnings.push(note("warning", message));
    else others.push(note("info", message));
  }

  if (others.length <= MAX_OPEN_NOTES) return [...warnings, ...others];
  return [...warnings, foldedNotes(others, answer.incomplete.length)];
}

function foldedNotes(notes: HTMLElement[], gapCount: number): HTMLElement {
  const gaps = gapCount > 0 ? `, ${gapCount} on what could hide more` : "";
  const details = html("details", {}, html("summary", {}, `${notes.length} notes${gaps}`), html("ul", {}, ...notes));

  details.open = document.querySelector("details")?.open ?? false;
  return html("li", { class: gapCount > 0 ? "warning" : "info" }, details);
}

function note(severity: "warning" | "info", text: string): HTMLElement {
  return html("li", { class: severity }, ...withCode(text));
}

/** Code in `text` is between backticks. */
function withCode(text: string): (HTMLElement | string)[] {
  return text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
}
