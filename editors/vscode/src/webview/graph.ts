// Draws a diagram as SVG.

import { isClosed, type Resource } from "../protocol";
import { type Arrow, type Box, type Diagram, shorten, withoutFrames } from "./diagram";
import { svg } from "./dom";
import { layOut, type Layout, type Rectangle, type Size } from "./layout";
import { isData, isEmpty, tooltip } from "./wording";

/** What clicks in the graph do, and which resources stand out. */
export interface GraphActions {
  openBlock: (resource: Resource) => void;
  openReason: (resource: Resource) => void;
  setFolded: (module: string, isFolded: boolean) => void;
  isMatch: (resource: Resource) => boolean;
}

/** A picture, and where its parts are. */
export interface Drawing {
  picture: SVGSVGElement;
  layout: Layout;
}

interface PlacedBox {
  box: Box;
  /** Without the caption. */
  place: Rectangle;
}

// These agree with style.css.
const TITLE_SIZE = 13;
const DETAIL_SIZE = 11;
const LINE_HEIGHT = 14;
const PADDING = 8;
const FRAME_TITLE_HEIGHT = 22;

/** Lays out and draws a diagram. The picture is not yet in the page. */
export function drawGraph(diagram: Diagram, actions: GraphActions): Drawing {
  const layout = layOut(diagram, measureText());
  const placed = placeBoxes(diagram, layout);

  const frames = [...layout.frames].map(([module, place]) => drawFrame(module, place, actions));
  const boxes = [...placed.values()].map(({ box, place }) => drawBox(box, place, actions));

  const arrows: SVGElement[] = [];
  for (const [index, arrow] of diagram.arrows.entries()) {
    const from = placed.get(arrow.from);
    const to = placed.get(arrow.to);
    if (!from || !to) continue;

    const path = pathOf(from.place, layout.routes[index] ?? [], to.place);
    arrows.push(drawArrow(arrow, path, drawCaption(to.box, to.place), actions));
  }

  const viewBox = `0 0 ${layout.width} ${layout.height}`;
  const picture = svg("svg", { viewBox }, svg("defs", {}, drawArrowhead()), ...frames, ...arrows, ...boxes);
  return { picture, layout };
}

/** How wide the picture of a diagram is, unscaled. */
export function widthOf(diagram: Diagram): number {
  return layOut(diagram, measureText()).width;
}

/** Gives the element of a resource the classes that say what sort it is. */
export function markResource({ classList }: Element, resource: Resource, actions: GraphActions): void {
  classList.toggle("requested", resource.requested);
  classList.toggle("passive", isData(resource) || isEmpty(resource));
  classList.toggle("uncertain", resource.uncertain);
  classList.toggle("closed", isClosed(resource));
  classList.toggle("match", actions.isMatch(resource));
}

function placeBoxes(diagram: Diagram, layout: Layout): Map<string, PlacedBox> {
  const { boxes } = layout.frames.size > 0 ? diagram : withoutFrames(diagram);

  const placed = new Map<string, PlacedBox>();
  for (const box of boxes) {
    const cell = layout.boxes.get(box.id);
    if (cell) placed.set(box.id, { box, place: belowCaption(cell, box) });
  }
  return placed;
}

function drawArrowhead(): SVGElement {
  return svg(
    "marker",
    {
      id: "head",
      viewBox: "0 0 8 8",
      refX: 8,
      refY: 4,
      markerWidth: 8,
      markerHeight: 8,
      markerUnits: "userSpaceOnUse",
      orient: "auto",
    },
    svg("path", { d: "M0 0L8 4L0 8z" }),
  );
}

function measureText(): (box: Box) => Size {
  const context = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(document.body).fontFamily;

  const widthOf = (text: string, size: number) => {
    if (!context) return text.length * size;

    context.font = `${size}px ${family}`;
    return Math.ceil(context.measureText(text).width);
  };

  return (box) => {
    const [title = "", ...details] = box.lines;
    const detailWidths = [...details, ...box.caption, frameTitle(box.frame)].map((line) => widthOf(line, DETAIL_SIZE));
    return {
      width: Math.max(widthOf(title, TITLE_SIZE), ...detailWidths) + 2 * PADDING,
      height: box.lines.length * LINE_HEIGHT + 2 * PADDING + captionHeight(box),
    };
  };
}

function captionHeight({ caption }: Box): number {
  return caption.length === 0 ? 0 : caption.length * LINE_HEIGHT + 2;
}

function belowCaption(cell: Rectangle, box: Box): Rectangle {
  return { ...cell, y: cell.y + captionHeight(box) / 2, height: cell.height - captionHeight(box) };
}

function frameTitle(module: string): string {
  return `▾ ${shorten(module)}`;
}

function drawFrame(module: string, place: Rectangle, actions: GraphActions): SVGElement {
  const left = place.x - place.width / 2;
  const top = place.y - place.height / 2;
  const title = svg(
    "g",
    { class: "frame-title", "data-id": module },
    svg("title", {}, `${module}\nClick to fold`),
    svg("rect", { x: left, y: top, width: place.width, height: FRAME_TITLE_HEIGHT }),
    svg("text", { x: left + 8, y: top + FRAME_TITLE_HEIGHT / 2 }, frameTitle(module)),
  );

  return svg(
    "g",
    { class: "frame" },
    outline(place, 8),
    asButton(title, `Fold ${module}`, () => actions.setFolded(module, true)),
  );
}

function drawBox({ id, lines, resource }: Box, place: Rectangle, actions: GraphActions): SVGElement {
  const title = svg("title", {}, resource ? tooltip(resource) : `${id}\nClick to unfold`);
  const group = svg(
    "g",
    { class: "box", "data-id": id },
    title,
    outline(place, 5),
    ...textLines(lines, place.x - place.width / 2, place.y - place.height / 2 + PADDING),
  );

  if (!resource) {
    group.classList.add("folded");
    return asButton(group, `Unfold ${id}`, () => actions.setFolded(id, false));
  }

  markResource(group, resource, actions);
  return asButton(group, id, () => actions.openBlock(resource));
}

function drawCaption(box: Box, { x, y, width, height }: Rectangle): SVGElement[] {
  return textLines(box.caption, x - width / 2, y - height / 2 - captionHeight(box));
}

function drawArrow(
  { from, to, resource }: Arrow,
  path: string,
  caption: SVGElement[],
  actions: GraphActions,
): SVGElement {
  const references = resource.via.map(
    (reference) => `${reference.address} in ${reference.argument} (${reference.path}:${reference.line})`,
  );
  const group = svg(
    "g",
    { class: "arrow", "data-id": `${from} ${to}` },
    svg("title", {}, references.join("\n")),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: "line", d: path, "marker-end": "url(#head)" }),
    ...caption,
  );

  group.classList.toggle("uncertain", resource.uncertain);
  return asButton(group, `Reference that brings in ${resource.address}`, () => actions.openReason(resource));
}

/** Curves between the columns and runs level across them, so that it passes behind no box. */
function pathOf(from: Rectangle, gaps: Rectangle[], to: Rectangle): string {
  const direction = to.x >= from.x ? 1 : -1;
  const entry = (place: Rectangle) => place.x - (direction * place.width) / 2;
  const exit = (place: Rectangle) => place.x + (direction * place.width) / 2;

  let previous = from;
  let path = `M${exit(from)} ${from.y}`;
  for (const next of [...gaps, to]) {
    const end = entry(next) - direction * PADDING;
    const middle = (exit(previous) + end) / 2;
    path += `C${middle} ${previous.y} ${middle} ${next.y} ${end} ${next.y}H${next === to ? entry(to) : exit(next)}`;
    previous = next;
  }
  return path;
}

function outline({ x, y, width, height }: Rectangle, rx: number): SVGElement {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });
}

function textLines(lines: string[], left: number, top: number): SVGElement[] {
  return lines.map((line, index) =>
    svg(
      "text",
      { class: index === 0 ? "first" : "second", x: left + PADDING, y: top + (index + 0.5) * LINE_HEIGHT },
      line,
    ),
  );
}

function asButton(element: SVGElement, label: string, action: () => void): SVGElement {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.setAttribute("aria-label", label);

  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;

    event.preventDefault();
    action();
  });

  return element;
}
