// Draws a diagram as SVG.

import type { Resource } from "../protocol";
import { type Arrow, type Box, type Diagram, shorten, withoutFrames } from "./diagram";
import { svg } from "./dom";
import { layOut, type Layout, type Measure, type Point, type Rectangle } from "./layout";
import { isData, isEmpty, tooltip } from "./wording";

export interface GraphActions {
  openBlock: (resource: Resource) => void;
  openReason: (resource: Resource) => void;
  setFolded: (module: string, isFolded: boolean) => void;
  isMatch: (resource: Resource) => boolean;
}

// These agree with style.css.
const TITLE_SIZE = 13;
const DETAIL_SIZE = 11;
const LINE_HEIGHT = 15;
const FRAME_TITLE_HEIGHT = 22;

export function drawGraph(diagram: Diagram, actions: GraphActions): { picture: SVGSVGElement; layout: Layout } {
  const layout = layOut(diagram, measureText());
  const frames = [...layout.frames].map(([module, place]) => drawFrame(module, place, actions));
  const arrows = diagram.arrows.flatMap((arrow, index) => {
    const [from, to, route] = [layout.boxes.get(arrow.from), layout.boxes.get(arrow.to), layout.routes[index]];
    return from && to && route ? [drawArrow(arrow, pathOf(from, to, route), route.label, actions)] : [];
  });
  const boxes = (frames.length > 0 ? diagram : withoutFrames(diagram)).boxes.flatMap((box) => {
    const place = layout.boxes.get(box.id);
    return place ? [drawBox(box, place, actions)] : [];
  });
  const head = svg(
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
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${layout.width} ${layout.height}` },
    svg("defs", {}, head),
    ...frames,
    ...arrows,
    ...boxes,
  );
  return { picture, layout };
}

function measureText(): Measure {
  const context = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(document.body).fontFamily;
  const widthOf = (text: string, size: number) => {
    if (!context) return text.length * size;
    context.font = `${size}px ${family}`;
    return Math.ceil(context.measureText(text).width);
  };
  return {
    box: ([title = "", detail = ""]) => ({
      width: Math.max(widthOf(title, TITLE_SIZE), widthOf(detail, DETAIL_SIZE)) + 20,
      height: detail === "" ? 30 : 44,
    }),
    label: (lines) => ({
      width: Math.max(...lines.map((line) => widthOf(line, DETAIL_SIZE))) + 8,
      height: lines.length * LINE_HEIGHT,
    }),
    frameWidth: (module) => widthOf(frameTitle(module), DETAIL_SIZE),
  };
}

function frameTitle(module: string): string {
  return `▾ ${shorten(module)}`;
}

function drawFrame(module: string, place: Rectangle, actions: GraphActions): SVGElement {
  const [left, top] = [place.x - place.width / 2, place.y - place.height / 2];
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
  const group = svg("g", { class: "box", "data-id": id }, title, outline(place, 5), ...textLines(lines, place));
  if (!resource) {
    group.classList.add("folded");
    return asButton(group, `Unfold ${id}`, () => actions.setFolded(id, false));
  }
  group.classList.toggle("requested", resource.requested);
  group.classList.toggle("passive", isData(resource) || isEmpty(resource));
  group.classList.toggle("uncertain", resource.uncertain);
  group.classList.toggle("match", actions.isMatch(resource));
  return asButton(group, id, () => actions.openBlock(resource));
}

function drawArrow({ to, lines, resource }: Arrow, path: string, label: Rectangle, actions: GraphActions): SVGElement {
  const references = resource.via.map((each) => `${each.address} in ${each.argument} (${each.path}:${each.line})`);
  const group = svg(
    "g",
    { class: "arrow", "data-id": `to ${to}` },
    svg("title", {}, references.join("\n")),
    svg("path", { class: "grip", d: path }),
    svg("path", { class: "line", d: path, "marker-end": "url(#head)" }),
    outline(label, 3),
    ...textLines(lines, label),
  );
  group.classList.toggle("uncertain", resource.uncertain);
  return asButton(group, `Reference that brings in ${resource.address}`, () => actions.openReason(resource));
}

/** Leaves and enters boxes level, and runs level behind the label. */
function pathOf(from: Rectangle, to: Rectangle, { label, bends }: Layout["routes"][number]): string {
  const direction = to.x >= from.x ? 1 : -1;
  const side = (place: Rectangle, sign: number) => ({ x: place.x + (sign * direction * place.width) / 2, y: place.y });
  const isClearOf = (bend: Point, place: Rectangle) => Math.abs(bend.x - place.x) > place.width / 2;
  const between = [
    ...bends.filter((bend) => [from, to, label].every((place) => isClearOf(bend, place))),
    side(label, -1),
    side(label, 1),
  ];
  between.sort((first, second) => (first.x - second.x) * direction);
  let previous = side(from, 1);
  let path = `M${previous.x} ${previous.y}`;
  for (const next of [...between, side(to, -1)]) {
    const middle = (previous.x + next.x) / 2;
    path += `C${middle} ${previous.y} ${middle} ${next.y} ${next.x} ${next.y}`;
    previous = next;
  }
  return path;
}

function outline({ x, y, width, height }: Rectangle, rx: number): SVGElement {
  return svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx });
}

function textLines(lines: string[], { x, y }: Point): SVGElement[] {
  const top = y - ((lines.length - 1) * LINE_HEIGHT) / 2;
  return lines.map((line, index) =>
    svg("text", { class: index === 0 ? "first" : "second", x, y: top + index * LINE_HEIGHT }, line),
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
