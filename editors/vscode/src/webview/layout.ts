// Gives the boxes, frames and arrows of a diagram their places.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Arrow, type Box, type Diagram, withoutFrames } from "./diagram";

/** A point, in pixels. */
export interface Point {
  x: number;
  y: number;
}

/** A size, in pixels. */
export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Rectangle = Point & Size;

/** Where the parts of a diagram go, and the size of the whole. */
export interface Layout extends Size {
  /** Each has room for the caption too. Those of a column are equally wide. */
  boxes: Map<string, Rectangle>;
  frames: Map<string, Rectangle>;
  /** For each of the diagram's arrows, the gaps by which it crosses the columns on its way. */
  routes: Rectangle[][];
}

type Measure = (box: Box) => Size;

type DagreGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

let last: { input: string; result: Layout } | undefined;

/** Most edits only move lines, so the last layout is kept for as long as the picture is the same. */
export function layOut(diagram: Diagram, measure: Measure): Layout {
  const input = JSON.stringify(diagram, (key, value: unknown) => (key === "resource" ? undefined : value));
  if (last?.input !== input) last = { input, result: framedIfPossible(diagram, measure) };
  return last.result;
}

/** When many modules refer to each other in both directions, dagre throws, or lets their frames overlap. */
function framedIfPossible(diagram: Diagram, measure: Measure): Layout {
  try {
    const result = compute(diagram, measure);
    if (diagram.boxes.every((box) => isInOwnFrameOnly(box, result))) return result;
  } catch {
    // It has no such trouble without frames.
  }

  return compute(withoutFrames(diagram), measure);
}

function isInOwnFrameOnly(box: Box, { boxes, frames }: Layout): boolean {
  const place = rectangle(boxes.get(box.id) ?? {});
  return [...frames].every(([module, frame]) => overlap(frame, place) === (module === box.frame));
}

/** Whether two rectangles share more than an edge. */
export function overlap(first: Rectangle, second: Rectangle): boolean {
  return (
    Math.abs(first.x - second.x) < (first.width + second.width) / 2 &&
    Math.abs(first.y - second.y) < (first.height + second.height) / 2
  );
}

function compute(diagram: Diagram, measure: Measure): Layout {
  const { boxes, arrows } = diagram;
  const graph = dagreGraphOf(diagram, measure);
  if (boxes.length > 0) layout(graph);

  const places = new Map(boxes.map((box) => [box.id, rectangle(graph.node(box.id))]));
  const columnWidths = new Map<number, number>();
  for (const { x, width } of places.values()) columnWidths.set(x, Math.max(width, columnWidths.get(x) ?? 0));

  const fillColumn = (place: Partial<Rectangle> & Point) => rectangle({ ...place, width: columnWidths.get(place.x) });
  const routeOf = (arrow: Arrow) => {
    const bends = graph.edge(arrow.from, arrow.to).points?.slice(1, -1) ?? [];
    return bends.filter(({ x }) => columnWidths.has(x)).map(fillColumn);
  };

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: new Map([...places].map(([id, place]) => [id, fillColumn(place)])),
    frames: new Map(framedModules(boxes).map((module) => [module, rectangle(graph.node(frameId(module)))])),
    routes: arrows.map(routeOf),
  };
}

function dagreGraphOf({ boxes, arrows }: Diagram, measure: Measure): DagreGraph {
  const graph: DagreGraph = new Graph({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 32, ranksep: 48, marginx: 16, marginy: 16 });

  for (const module of framedModules(boxes)) graph.setNode(frameId(module), { width: 0, height: 0 });
  for (const box of boxes) {
    graph.setNode(box.id, { ...measure(box) });
    if (box.frame !== "") graph.setParent(box.id, frameId(box.frame));
  }

  // dagre stacks siblings from the bottom up.
  for (const arrow of arrows.toReversed()) graph.setEdge(arrow.from, arrow.to, {});

  return graph;
}

function framedModules(boxes: Box[]): string[] {
  return [...new Set(boxes.map((box) => box.frame))].filter((module) => module !== "");
}

function frameId(module: string): string {
  return `frame ${module}`;
}

function rectangle({ x = 0, y = 0, width = 0, height = 0 }: Partial<Rectangle>): Rectangle {
  return { x, y, width, height };
}
