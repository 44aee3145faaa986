// Keeps track of a place in a text while it is edited.

import type { Position, Range } from "../protocol";

/** One replacement in a text. */
export interface TextChange {
  range: Range;
  text: string;
}

/** Where `anchor` is after a change, or nothing if the change took away more than its name. */
export function moved(anchor: Position, { range: { start, end }, text }: TextChange): Position | undefined {
  if (isBefore(anchor, start)) return anchor;

  const lines = text.split("\n");
  if (isBefore(anchor, end)) {
    const staysOnLine = start.line === end.line && lines.length === 1;
    return staysOnLine ? start : undefined;
  }

  const line = anchor.line - end.line + start.line + lines.length - 1;
  if (anchor.line !== end.line) return { line, character: anchor.character };

  const endOfText = (lines.length === 1 ? start.character : 0) + (lines.at(-1)?.length ?? 0);
  return { line, character: endOfText + anchor.character - end.character };
}

function isBefore(first: Position, second: Position): boolean {
  return first.line < second.line || (first.line === second.line && first.character < second.character);
}
