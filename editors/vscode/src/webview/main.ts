// The state of the impact view, and what its controls do.

import type { FromPage, ToPage } from "../impact/messages";
import { type Answer, explained, type Mode, type Resource } from "../protocol";
import { diagramOf } from "./diagram";
import { byId } from "./dom";
import { drawGraph } from "./graph";
import { drawHeader, drawProblem } from "./header";
import { drawList } from "./list";
import { foldedModules, matches, withChains } from "./selection";
import { Viewport } from "./viewport";

const ZOOM_STEP = 1.3;
const FILTER_DELAY_MS = 150;

const editor = acquireVsCodeApi();
const viewport = new Viewport(byId("graph"));
const filterInput = byId("filter") as HTMLInputElement;

let answer: Answer | undefined;
let view = "graph";
const foldChoices = new Map<string, boolean>();

/** What to scroll to after drawing: the requested block, a module, or nothing. */
type Focus = "start" | { module: string } | undefined;

function send(message: FromPage): void {
  editor.postMessage(message);
}

function receive(message: ToPage): void {
  if (message.type === "problem") {
    drawProblem(message.message);
    return;
  }

  const previous = answer;
  answer = message.answer;
  drawHeader(answer, message.rootName);
  if (JSON.stringify(previous) === JSON.stringify(answer)) return;

  const isSameBlock = previous?.root === answer.root && previous.targets.join() === answer.targets.join();
  if (!isSameBlock) {
    filterInput.value = "";
    foldChoices.clear();
  }

  const keepsPosition = isSameBlock && previous.mode === answer.mode && !viewport.isAtHome;
  draw(keepsPosition ? undefined : "start");
}

function draw(focus: Focus): void {
  if (!answer) return;

  const filter = filterInput.value.trim();

  document.body.dataset.shownMode = answer.mode;
  markPressed("mode", answer.mode);
  markPressed("view", view);
  for (const id of ["graph", "zoom", "fold-all"]) byId(id).hidden = view !== "graph";
  byId("list").hidden = view !== "list";
  byId("hint").textContent = hint(explained(answer), filter);

  if (view === "list") byId("list").replaceChildren(...drawList(answer, filter, send));
  else showGraph(answer, filter, focus);
}

function showGraph(shown: Answer, filter: string, focus: Focus): void {
  const resources = withChains(explained(shown), filter);
  const folded = foldedModules(resources, foldChoices);
  const diagram = diagramOf(resources, folded, shown.mode);

  const { picture, layout } = drawGraph(diagram, {
    openBlock: ({ address }) => send({ type: "openBlock", address }),
    // A chain starts at the requested block, so in the other modes the dependent's own reference comes last.
    openReason: ({ address, via }) =>
      send({ type: "openReference", address, index: shown.mode === "target" ? 0 : via.length - 1 }),
    setFolded: (module, isFolded) => {
      foldChoices.set(module, isFolded);
      draw({ module });
    },
    isMatch: (resource) => filter !== "" && matches(resource, filter),
  });

  viewport.show(picture, layout);
  offerFoldAll(resources, folded);

  if (focus === "start") {
    const isWanted = (resource: Resource) => (filter === "" ? resource.requested : matches(resource, filter));
    const firstWanted = diagram.boxes.find((box) => box.resource && isWanted(box.resource));
    viewport.openAt(layout.boxes.get(firstWanted?.id ?? "") ?? { x: 0, y: 0 });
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
    for (const module of modules) foldChoices.set(module, folded.size === 0);
    draw("start");
  };
}

function hint(resources: Resource[], filter: string): string {
  if (filter !== "") {
    const matching = resources.filter((resource) => matches(resource, filter));
    return `Matching the filter: ${matching.length} of ${resources.length}.`;
  }

  if (view === "list") return "Click a name to open its block, or a reference to open the place where it is written.";
  return "Click a box to open its block. Above it is the reference that brings it in: click that, or the arrow.";
}

function switches(name: "mode" | "view"): NodeListOf<HTMLElement> {
  return document.querySelectorAll(`button[data-${name}]`);
}

function markPressed(name: "mode" | "view", value: string): void {
  for (const button of switches(name)) button.setAttribute("aria-pressed", String(button.dataset[name] === value));
}

function connectControls(): void {
  for (const button of switches("mode")) {
    button.addEventListener("click", () => send({ type: "mode", mode: button.dataset.mode as Mode }));
  }
  for (const button of switches("view")) {
    button.addEventListener("click", () => {
      view = button.dataset.view ?? view;
      draw("start");
    });
  }

  let filterTimer: number | undefined;
  filterInput.addEventListener("input", () => {
    clearTimeout(filterTimer);
    filterTimer = window.setTimeout(() => {
      foldChoices.clear();
      draw("start");
    }, FILTER_DELAY_MS);
  });

  byId("copy").addEventListener("click", () => send({ type: "copy" }));
  byId("zoom-in").addEventListener("click", () => viewport.zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => viewport.zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", () => viewport.fit());
}

connectControls();
window.addEventListener("message", (event: MessageEvent<ToPage>) => receive(event.data));
send({ type: "ready" });
