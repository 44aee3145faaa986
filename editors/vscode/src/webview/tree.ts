// Draws a diagram as a tree that the arrow keys walk.

import { type Box, type Diagram, reason } from "./diagram";
import { html } from "./dom";
import { type GraphActions, markResource } from "./graph";
import { outlineOf, type Row } from "./outline";
import { nameInModule, tooltip } from "./wording";

/** Deeper rows are not indented further, so that they stay wide enough to read. */
const MAX_INDENTS = 10;

/** Fills `container`. The row `current`, or else the one that had the focus, takes the keyboard. */
export function showTree(container: HTMLElement, diagram: Diagram, actions: GraphActions, current?: string): void {
  const hadFocus = document.hasFocus() && container.contains(document.activeElement);
  const wanted = current ?? container.querySelector<HTMLElement>("[tabindex='0']")?.dataset.id;

  const rows = outlineOf(diagram);
  const elements = rows.map((row) => drawRow(row, actions));
  container.replaceChildren(...elements);

  const found = rows.findIndex(({ box }) => box.id === wanted || box.frame === wanted);
  const start = elements[Math.max(found, 0)];
  start?.setAttribute("tabindex", "0");
  if (hadFocus) start?.focus({ preventScroll: true });
  if (current !== undefined) start?.scrollIntoView({ block: "nearest" });

  container.onkeydown = (event) => {
    const index = elements.indexOf(event.target as HTMLElement);
    const row = rows[index];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;

    const next = destination(event.key, index, rows);
    if (act(event, row, actions)) event.preventDefault();
    else if (next !== undefined) {
      event.preventDefault();
      elements[next]?.focus();
    }
  };
  for (const element of elements) {
    element.addEventListener("focus", () => {
      container.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
      element.setAttribute("tabindex", "0");
    });
  }
}

function drawRow(row: Row, actions: GraphActions): HTMLElement {
  const { box, depth, arrow } = row;
  const details = box.lines.slice(1);

  const second = html("div", { class: "quiet" }, details.join(" · "));
  const cause = arrow ? reason(arrow.resource).join(" ") : "";
  if (arrow && cause !== "") {
    const link = html("button", { class: "link", tabindex: -1, title: "Open the reference" }, cause);
    link.addEventListener("click", (event) => {
      event.stopPropagation();
      actions.openReason(arrow.resource);
    });
    second.prepend(link, details.length > 0 ? " · " : "");
  }

  const element = html(
    "div",
    {
      class: "node",
      role: "treeitem",
      tabindex: -1,
      "data-id": box.id,
      "aria-level": depth + 1,
      title: box.resource ? tooltip(box.resource) : `${box.id}\nClick to unfold`,
    },
    html("div", { class: "card" }, drawName(box), second),
  );
  element.style.setProperty("--depth", String(Math.min(depth, MAX_INDENTS)));
  element.addEventListener("click", () => activate(row, actions));

  if (box.resource) markResource(element, box.resource, actions);
  else {
    element.classList.add("folded");
    element.setAttribute("aria-expanded", "false");
  }
  return element;
}

/** A row wraps, so nothing is cut from its address. */
function drawName({ id, frame, resource }: Box): HTMLElement {
  if (!resource) return html("div", { class: "first" }, `▸ ${id}`);

  const module = frame === "" ? [] : [html("span", { class: "quiet" }, `${frame}.`), html("wbr", {})];
  return html("div", { class: "first" }, ...module, nameInModule(resource));
}

function activate({ box }: Row, actions: GraphActions): void {
  if (box.resource) actions.openBlock(box.resource);
  else actions.setFolded(box.id, false);
}

/** Does what a key does to a row, other than leaving it, and says whether it did anything. */
function act({ key, shiftKey }: KeyboardEvent, row: Row, actions: GraphActions): boolean {
  const { box, arrow } = row;
  const startsModule = box.frame !== "" && arrow !== undefined && !arrow.from.startsWith(`${box.frame}.`);

  if (key === "Enter" && shiftKey && arrow) actions.openReason(arrow.resource);
  else if (key === "Enter" || key === " " || (key === "ArrowRight" && !box.resource)) activate(row, actions);
  else if (key === "ArrowLeft" && startsModule) actions.setFolded(box.frame, true);
  else return false;

  return true;
}

function destination(key: string, index: number, rows: Row[]): number | undefined {
  switch (key) {
    case "ArrowDown":
    case "ArrowRight":
      return index + 1;
    case "ArrowUp":
      return index - 1;
    case "ArrowLeft":
      return rows.findIndex(({ box }) => box.id === rows[index]?.arrow?.from);
    case "Home":
      return 0;
    case "End":
      return rows.length - 1;
    default:
      return undefined;
  }
}
