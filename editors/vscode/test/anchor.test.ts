import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { moved } from "../src/impact/anchor";

const at = (line: number, character: number) => ({ line, character });
const after = (start: [number, number], end: [number, number], text: string) =>
  moved(at(5, 10), { range: { start: at(...start), end: at(...end) }, text });

describe("a place in a text", () => {
  it("moves with what is written before it", () => {
    assert.deepEqual(after([1, 0], [1, 0], "a\r\nb\r\n"), at(7, 10));
    assert.deepEqual(after([2, 3], [5, 8], "ab"), at(2, 7));
    assert.deepEqual(after([5, 0], [5, 0], "a\nbc"), at(6, 12));
  });

  it("stays for what is written after it, and while its word is replaced", () => {
    assert.deepEqual(after([5, 11], [9, 0], ""), at(5, 10));
    assert.deepEqual(after([5, 10], [5, 14], "new"), at(5, 10));
  });

  it("goes with its line", () => {
    assert.equal(after([5, 0], [6, 0], ""), undefined);
  });
});
