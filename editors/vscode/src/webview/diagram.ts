// The boxes and arrows of an answer, before they have places.

import type { Mode, Resource } from "../protocol";
import { byModule } from "./selection";
import { nameInModule, tally, traits } from "./wording";

/** A resource, or a folded module. */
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

/** Leads from a box to one that it brings in, by their ids. */
export interface Arrow {
  from: string;
  to: string;
  /** The first resource that it pulls in. Only an arrow at a folded module can stand for more. */
  resource: Resource;
}

/** All that the graph shows. */
export interface Diagram {
  boxes: Box[];
  arrows: Arrow[];
}

const REQUESTED: Record<Mode, string> = { target: "targeted", destroy: "targeted", exclude: "excluded" };
const MAX_LINE_LENGTH = 48;

/** A box for each resource, except that a module in `folded` has one box for all of its resources. */
export function diagramOf(resources: Resource[], folded: Set<string>, mode: Mode): Diagram {
  const boxes: Box[] = [];
  for (const [module, members] of byModule(resources)) {
    if (folded.has(module)) boxes.push(foldedBox(module, members));
    else boxes.push(...members.map((resource) => resourceBox(resource, mode)));
  }

  return { boxes, arrows: arrowsOf(resources, folded) };
}

/** The same diagram, in which each box names its module instead of being in its frame. */
export function withoutFrames({ boxes, arrows }: Diagram): Diagram {
  return { boxes: boxes.map(withoutFrame), arrows };
}

function withoutFrame(box: Box): Box {
  if (box.frame === "") return box;

  const [title = "", ...details] = box.lines;
  return { ...box, frame: "", lines: [title, [`in ${shorten(box.frame)}`, ...details].join(" · ")] };
}

function foldedBox(module: string, members: Resource[]): Box {
  return { id: module, frame: "", lines: [`▸ ${shorten(module)}`, tally(members)], caption: [] };
}

function resourceBox(resource: Resource, mode: Mode): Box {
  const details = traits(resource);
  if (resource.requested) details.unshift(REQUESTED[mode]);

  const lines = [shorten(nameInModule(resource))];
  if (details.length > 0) lines.push(details.join(" · "));

  return { id: resource.address, frame: resource.module, lines, caption: reason(resource), resource };
}

function arrowsOf(resources: Resource[], folded: Set<string>): Arrow[] {
  const boxIds = new Map<string, string>();
  for (const { address, module } of resources) boxIds.set(address, folded.has(module) ? module : address);

  const arrows = new Map<string, Arrow>();
  for (const resource of resources) {
    const from = boxIds.get(resource.pulled_by ?? "");
    const to = boxIds.get(resource.address);
    if (from === undefined || to === undefined || from === to) continue;

    const key = `${from} ${to}`;
    if (!arrows.has(key)) arrows.set(key, { from, to, resource });
  }
  return [...arrows.values()];
}

/** The argument that brings a resource in, and the first step from there. */
export function reason(resource: Resource): string[] {
  const [argument, next, ...rest] = resource.through;
  if (argument === undefined) return [];
  if (next === undefined) return [shorten(argument)];

  const more = rest.length > 0 ? ` +${rest.length}` : "";
  return [shorten(argument), `via ${shorten(next)}${more}`];
}

/** Cuts the middle, because addresses differ most at their ends. */
export function shorten(text: string): string {
  const characters = Array.from(text);
  if (characters.length <= MAX_LINE_LENGTH) return text;

  const half = MAX_LINE_LENGTH / 2;
  return `${characters.slice(0, half - 1).join("")}…${characters.slice(-half).join("")}`;
}
