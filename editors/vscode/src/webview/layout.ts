import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { type Box, type Diagram, withoutFrames } from "./diagram";

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are its centre. */
export type Rectangle = Point & Size;

export interface Layout extends Size {
  boxes: Map<string, Rectangle>;
  frames: Map<string, Rectangle>;
  /** In the order of the diagram's arrows. */
  routes: { label: Rectangle; bends: Point[] }[];
}

export interface Measure {
  box: (lines: string[]) => Size;
  label: (lines: string[]) => Size;
  /** The least width of a box in this module, so that the frame's title fits. */
  frameWidth: (module: string) => number;
}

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
    const isFramedRight = ({ id, frame }: Box) =>
      [...result.frames].every(
        ([module, place]) => overlap(place, rectangle(result.boxes.get(id) ?? {})) === (module === frame),
      );
    if (diagram.boxes.every(isFramedRight)) return result;
  } catch {
    // It has no such trouble without frames.
  }
  return compute(withoutFrames(diagram), measure);
}

export function overlap(first: Rectangle, second: Rectangle): boolean {
  return (
    Math.abs(first.x - second.x) < (first.width + second.width) / 2 &&
    Math.abs(first.y - second.y) < (first.height + second.height) / 2
  );
}

function compute({ boxes, arrows }: Diagram, measure: Measure): Layout {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: true });
  graph.setGraph({ rankdir: "LR", nodesep: 14, edgesep: 30, ranksep: 44, marginx: 16, marginy: 16 });
  const frameId = (module: string) => `frame ${module}`;
  const modules = [...new Set(boxes.map((box) => box.frame))].filter((module) => module !== "");
  for (const module of modules) graph.setNode(frameId(module), { width: 0, height: 0 });
  for (const box of boxes) {
    const { width, height } = measure.box(box.lines);
    graph.setNode(box.id, { width: Math.max(width, box.frame === "" ? 0 : measure.frameWidth(box.frame)), height });
    if (box.frame !== "") graph.setParent(box.id, frameId(box.frame));
  }
  for (const arrow of arrows) graph.setEdge(arrow.from, arrow.to, { ...measure.label(arrow.lines), labelpos: "c" });
  if (boxes.length > 0) layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes: new Map(boxes.map((box) => [box.id, rectangle(graph.node(box.id))])),
    frames: new Map(modules.map((module) => [module, rectangle(graph.node(frameId(module)))])),
    routes: arrows.map((arrow) => {
      const edge = graph.edge(arrow.from, arrow.to);
      return { label: rectangle(edge), bends: edge.points?.slice(1, -1) ?? [] };
    }),
  };
}

function rectangle({ x = 0, y = 0, width = 0, height = 0 }: Partial<Rectangle>): Rectangle {
  return { x, y, width, height };
}
