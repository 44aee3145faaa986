import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { layOut, overlap } from "../src/webview/layout";
import { diagramOf } from "../src/webview/diagram";
import type { Resource } from "../src/protocol";

/** Lays out 500 resources, given the module of each and the one that pulls it in, and checks that none is hidden. */
function layOut500(moduleOf: (index: number) => number, parentOf: (index: number) => number) {
  const address = (index: number) => `module.m${moduleOf(index)}.terraform_data.r${index}`;
  const start = { line: 0, character: 0 };
  const resources = Array.from({ length: 500 }, (_, index): Resource => ({
    address: address(index),
    module: `module.m${moduleOf(index)}`,
    kind: "managed",
    requested: index === 0,
    uncertain: false,
    instances: null,
    pulled_by: index === 0 ? null : address(parentOf(index)),
    through: ["input"],
    via: [],
    uri: "file:///main.tf",
    range: { start, end: start },
    path: "main.tf",
    line: 1,
  }));
  const layout = layOut(diagramOf(resources, new Set(), "target"), () => ({ width: 200, height: 30 }));
  const places = [...layout.boxes.values()];
  assert.equal(places.length, 500);
  assert.equal(layout.routes.length, 499);
  assert.ok(places.every((place, index) => !places.slice(0, index).some((other) => overlap(place, other))));
  return layout;
}

describe("the layout of 500 resources", () => {
  const inTwenties = (index: number) => Math.floor(index / 20);

  it("frames the modules of a chain", () => {
    assert.equal(layOut500(inTwenties, (index) => index - 1).frames.size, 25);
  });

  it("frames the modules of a star", () => {
    assert.equal(layOut500(inTwenties, () => 0).frames.size, 25);
  });

  it("does without frames when the modules are too tangled for them", () => {
    assert.equal(
      layOut500(
        (index) => index % 25,
        (index) => Math.floor((index - 1) / 3),
      ).frames.size,
      0,
    );
  });
});
