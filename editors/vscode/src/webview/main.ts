// The state of the impact view, and what its controls do.

import type { FromPage, ToPage } from "../impact/messages";
import { type Answer, drawn, type Mode, type Resource } from "../protocol";
import { type Diagram, diagramOf } from "./diagram";
import { byId } from "./dom";
import { drawGraph, type GraphActions, widthOf } from "./graph";
import { drawHeader, drawProblem } from "./header";
import { drawList } from "./list";
import { foldedModules, matches, withChains } from "./selection";
import { showTree } from "./tree";
import { READABLE_SCALE, Viewport } from "./viewport";

const ZOOM_STEP = 1.3;
const FILTER_DELAY_MS = 150;
/** A graph with more boxes than this is mostly arrows, wherever one looks. */
const MAX_BOXES_IN_SIGHT = 24;

const VIEWS = ["graph", "tree", "list"] as const;
type View = (typeof VIEWS)[number];

const HINTS: Record<View, string> = {
  graph: "Click a box to open its block. Above it is the reference that brings it in: click that, or the arrow.",
  tree: "Arrow keys move, fold and unfold. Enter opens a block, Shift+Enter its reference. / searches.",
  list: "Click a name to open its block, or a reference to open the place where it is written.",
};

const editor = acquireVsCodeApi();
const viewport = new Viewport(byId("graph"));
const filterInput = byId("filter") as HTMLInputElement;

let answer: Answer | undefined;
/** Until the user picks a view, it is the graph wherever that can be read. */
let chosenView: View | undefined;
const foldChoices = new Map<string, boolean>();

/** What to scroll to after drawing: the requested block, a module, or nothing. */
type Focus = "start" | { module: string } | undefined;

function send(message: FromPage): void {
  editor.postMessage(message);
}

function receive(message: ToPage): void {
  document.body.classList.toggle("no-answer", message.type === "problem");
  if (message.type === "problem") {
    answer = undefined;
    drawProblem(message.subject, message.message);
    for (const view of VIEWS) byId(view).replaceChildren();
    return;
  }

  const previous = answer;
  answer = message.answer;
  if (JSON.stringify(previous) === JSON.stringify(answer)) return;
  drawHeader(answer, message.rootName);

  const isSameBlock = previous?.root === answer.root && previous.block === answer.block;
  if (!isSameBlock) {
    filterInput.value = "";
    foldChoices.clear();
  }

  const hasMoved = !viewport.isAtHome || byId("graph").hidden;
  draw(isSameBlock && previous.mode === answer.mode && hasMoved ? undefined : "start");
}

function draw(focus: Focus): void {
  if (!answer) return;

  const filter = filterInput.value.trim();
  const resources = withChains(drawn(answer), filter);
  const folded = foldedModules(resources, foldChoices);
  const diagram = diagramOf(resources, folded, answer.mode);
  const view = chosenView ?? viewThatFits(diagram);

  document.body.dataset.shownMode = answer.mode;
  markPressed("mode", answer.mode);
  markPressed("view", view);
  byId("zoom").hidden = view !== "graph";
  byId("hint").textContent = hint(view, drawn(answer), filter);
  offerFoldAll(view === "list" ? [] : resources, folded);

  for (const other of VIEWS) {
    byId(other).hidden = other !== view;
    if (other !== view) byId(other).replaceChildren();
  }

  const isWanted = (resource: Resource) => (filter === "" ? resource.requested : matches(resource, filter));
  const start = diagram.boxes.find((box) => box.resource && isWanted(box.resource))?.id ?? "";
  const actions = actionsFor(answer.mode, filter);

  if (view === "list") byId("list").replaceChildren(...drawList(answer, filter, send));
  else if (view === "tree") showTree(byId("tree"), diagram, actions, focus === "start" ? start : focus?.module);
  else showGraph(diagram, actions, start, focus);
}

function viewThatFits(diagram: Diagram): View {
  if (diagram.boxes.length > MAX_BOXES_IN_SIGHT) return "tree";
  return widthOf(diagram) * READABLE_SCALE <= document.body.clientWidth ? "graph" : "tree";
}

function actionsFor(mode: Mode, filter: string): GraphActions {
  return {
    openBlock: ({ address }) => send({ type: "openBlock", address }),
    // A chain starts at the requested block, so in the other modes the dependent's own reference comes last.
    openReason: ({ address, via }) =>
      send({ type: "openReference", address, index: mode === "target" ? 0 : via.length - 1 }),
    setFolded: (module, isFolded) => {
      keepView();
      foldChoices.set(module, isFolded);
      draw({ module });
    },
    isMatch: (resource) => filter !== "" && matches(resource, filter),
  };
}

/** Folding and searching change the size of the picture, which must not swap it for another view. */
function keepView(): void {
  chosenView = VIEWS.find((view) => !byId(view).hidden);
}

function showGraph(diagram: Diagram, actions: GraphActions, start: string, focus: Focus): void {
  const { picture, layout } = drawGraph(diagram, actions);
  viewport.show(picture, layout);

  if (focus === "start") {
    viewport.openAt(layout.boxes.get(start) ?? { x: 0, y: 0 });
  } else if (focus) {
    viewport.centre(layout.frames.get(focus.module) ?? layout.boxes.get(focus.module) ?? { x: 0, y: 0 });
  }
}

function offerFoldAll(resources: Resource[], folded: Set<string>): void {
  const modules = new Set(resources.map((resource) => resource.module).filter((module) => module !== ""));

  const button = byId("fold-all");
  button.hidden = modules.size < 2;
  button.textContent = folded.size > 0 ? "Unfold All" : "Fold All";
  button.onclick = () => {
    keepView();
    for (const module of modules) foldChoices.set(module, folded.size === 0);
    draw("start");
  };
}

function hint(view: View, resources: Resource[], filter: string): string {
  if (filter === "") return HINTS[view];

  const matching = resources.filter((resource) => matches(resource, filter));
  return `Matching the filter: ${matching.length} of ${resources.length}.`;
}

function switches(name: "mode" | "view"): NodeListOf<HTMLElement> {
  return document.querySelectorAll(`button[data-${name}]`);
}

function markPressed(name: "mode" | "view", value: string): void {
  for (const button of switches(name)) button.setAttribute("aria-pressed", String(button.dataset[name] === value));
}

function connectFilter(): void {
  let timer: number | undefined;
  const apply = () => {
    clearTimeout(timer);
    timer = undefined;

    keepView();
    foldChoices.clear();
    draw("start");
  };

  filterInput.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(apply, FILTER_DELAY_MS);
  });
  filterInput.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;

    event.preventDefault();
    if (timer !== undefined) apply();
    const first = document.querySelector<HTMLElement>("main .match") ?? document.querySelector("main [tabindex='0']");
    first?.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === filterInput) return;

    event.preventDefault();
    filterInput.select();
  });
}

function connectControls(): void {
  for (const button of switches("mode")) {
    button.addEventListener("click", () => send({ type: "mode", mode: button.dataset.mode as Mode }));
  }
  for (const button of switches("view")) {
    button.addEventListener("click", () => {
      chosenView = button.dataset.view as View;
      draw("start");
    });
  }

  byId("copy").addEventListener("click", () => send({ type: "copy", command: byId("command").textContent }));
  byId("choose").addEventListener("click", () => send({ type: "chooseContext" }));
  byId("zoom-in").addEventListener("click", () => viewport.zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => viewport.zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => viewport.fit());

  window.addEventListener("resize", () => {
    if (!chosenView) draw("start");
  });
}

connectControls();
connectFilter();
window.addEventListener("message", (event: MessageEvent<ToPage>) => receive(event.data));
send({ type: "ready" });
