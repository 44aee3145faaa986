// A diagram as rows, each under the box that brings it in. Unlike a graph, that fits any width.

import type { Arrow, Box, Diagram } from "./diagram";

/** One box in an outline. */
export interface Row {
  box: Box;
  depth: number;
  /** The arrow from the row that it is under. */
  arrow?: Arrow;
}

/** Every box once, starting with those that were asked for. */
export function outlineOf({ boxes, arrows }: Diagram): Row[] {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const outgoing = new Map<string, Arrow[]>(boxes.map((box) => [box.id, []]));
  for (const arrow of arrows) outgoing.get(arrow.from)?.push(arrow);

  // Arrows at folded modules can form a circle, so any box may have to be a start.
  const brought = new Set(arrows.map((arrow) => arrow.to));
  const rank = (box: Box) => (box.resource?.requested ? 0 : brought.has(box.id) ? 2 : 1);
  const starts = boxes.toSorted((first, second) => rank(first) - rank(second));

  const rows: Row[] = [];
  const placed = new Set<string>();
  for (const start of starts) {
    if (placed.has(start.id)) continue;
    placed.add(start.id);

    const pending: Row[] = [{ box: start, depth: 0 }];
    for (let row = pending.pop(); row; row = pending.pop()) {
      rows.push(row);

      const children: Row[] = [];
      for (const arrow of outgoing.get(row.box.id) ?? []) {
        const box = byId.get(arrow.to);
        if (!box || placed.has(box.id)) continue;

        placed.add(box.id);
        children.push({ box, depth: row.depth + 1, arrow });
      }

      // Folded modules first: each stands for much, and takes one row.
      children.sort((first, second) => Number(!second.box.resource) - Number(!first.box.resource));
      pending.push(...children.reverse());
    }
  }
  return rows;
}
