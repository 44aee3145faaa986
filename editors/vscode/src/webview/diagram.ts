// The boxes and arrows of an answer, before they have places.

import type { Mode, Resource } from "../protocol";
import { byModule } from "./selection";
import { nameInModule, tally, traits } from "./wording";

export interface Box {
  /** The address of the resource, or of the folded module. */
  id: string;
  /** The module whose frame it is in, or empty. */
  frame: string;
  lines: string[];
  /** Why it is there. It stands above the box, because labels on the arrows would double the graph's width. */
  caption: string[];
  resource?: Resource;
}

export interface Arrow {
  from: string;
  to: string;
  /** The first resource that it pulls in. Only an arrow at a folded module can stand for more. */
  resource: Resource;
}

export interface Diagram {
  boxes: Box[];
  arrows: Arrow[];
}

const REQUESTED: Record<Mode, string> = { target: "targeted", destroy: "targeted", exclude: "excluded" };
const MAX_LINE_LENGTH = 48;

export function diagramOf(resources: Resource[], folded: Set<string>, mode: Mode): Diagram {
  const boxes = [...byModule(resources)].flatMap(([module, members]) =>
    folded.has(module) ? [foldedBox(module, members)] : members.map((resource) => resourceBox(resource, mode)),
  );
  return { boxes, arrows: arrowsOf(resources, folded) };
}

/** Each box names its module instead. */
export function withoutFrames({ boxes, arrows }: Diagram): Diagram {
  const unframe = ({ lines: [title = "", ...details], ...box }: Box): Box => ({
    ...box,
    frame: "",
    lines: [title, [`in ${shorten(box.frame)}`, ...details].join(" · ")],
  });
  return { boxes: boxes.map((box) => (box.frame === "" ? box : unframe(box))), arrows };
}

function foldedBox(module: string, members: Resource[]): Box {
  return { id: module, frame: "", lines: [`▸ ${shorten(module)}`, tally(members)], caption: [] };
}

function resourceBox(resource: Resource, mode: Mode): Box {
  const details = [...(resource.requested ? [REQUESTED[mode]] : []), ...traits(resource)].join(" · ");
  const lines = [shorten(nameInModule(resource)), ...(details === "" ? [] : [details])];
  return { id: resource.address, frame: resource.module, lines, caption: reason(resource), resource };
}

function arrowsOf(resources: Resource[], folded: Set<string>): Arrow[] {
  const boxIds = new Map(resources.map((each) => [each.address, folded.has(each.module) ? each.module : each.address]));
  const arrows = new Map<string, Arrow>();
  for (const resource of resources) {
    const [from, to] = [boxIds.get(resource.pulled_by ?? ""), boxIds.get(resource.address)];
    if (from === undefined || to === undefined || from === to || arrows.has(`${from} ${to}`)) continue;
    arrows.set(`${from} ${to}`, { from, to, resource });
  }
  return [...arrows.values()];
}

function reason({ through: [argument, next, ...rest] }: Resource): string[] {
  const lines = argument === undefined ? [] : [shorten(argument)];
  if (next !== undefined) lines.push(`via ${shorten(next)}${rest.length > 0 ? ` +${rest.length}` : ""}`);
  return lines;
}

/** Cuts the middle, because addresses differ most at their ends. */
export function shorten(text: string): string {
  const characters = Array.from(text);
  if (characters.length <= MAX_LINE_LENGTH) return text;
  const half = MAX_LINE_LENGTH / 2;
  return `${characters.slice(0, half - 1).join("")}…${characters.slice(-half).join("")}`;
}
