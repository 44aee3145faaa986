// The words above the graph.

import type { Answer } from "../protocol";
import { byId, html } from "./dom";
import { summary } from "./wording";

export function drawHeader(answer: Answer, rootName: string): void {
  byId("title").replaceChildren(answer.targets.join(", "), " ", html("span", { class: "quiet" }, `in ${rootName}`));
  byId("summary").textContent = summary(answer);
  byId("command").textContent = answer.command;
  byId("command-row").hidden = answer.command === "";
  const isRefused = answer.mode === "exclude" && answer.command.startsWith("terraform ");
  byId("notes").replaceChildren(
    ...(isRefused ? [note("warning", "Only OpenTofu has `-exclude`. Terraform refuses this command.")] : []),
    ...answer.unmatched.map(({ address }) =>
      note("warning", `No block has the address \`${address}\`. If it was renamed, open the view from it again.`),
    ),
    ...answer.incomplete.map(({ address, reason }) => note("warning", `\`${address}\` could hide more: ${reason}`)),
    ...answer.notes.map(({ message }) => note("info", message)),
  );
}

export function drawProblem(message: string): void {
  byId("notes").replaceChildren(html("li", { class: "warning" }, `${message} What is shown may be out of date.`));
}

/** Code in `text` is between backticks. */
function note(severity: "warning" | "info", text: string): HTMLElement {
  const parts = text.split("`").map((part, index) => (index % 2 === 1 ? html("code", {}, part) : part));
  return html("li", { class: severity }, ...parts);
}
