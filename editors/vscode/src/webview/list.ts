// The answer as a table, with a link for every block and reference.

import type { FromPage } from "../impact/messages";
import { type Answer, explained, type Resource } from "../protocol";
import { html } from "./dom";
import { byModule, matches } from "./selection";
import { nameInModule, tooltip, traits } from "./wording";

type Send = (message: FromPage) => void;

export function drawList(answer: Answer, filter: string, send: Send): HTMLElement[] {
  const shown = (resources: Resource[]) => resources.filter((each) => matches(each, filter));
  const sections = [...byModule(shown(explained(answer)))].map(([module, members]) =>
    html(
      "tbody",
      {},
      html("tr", {}, html("th", { colspan: 2, scope: "rowgroup" }, module === "" ? "Root module" : module)),
      ...members.map((resource) => row(resource, send)),
    ),
  );
  const kept = answer.mode === "exclude" ? shown(answer.resources).map((each) => each.address) : [];
  return [
    html("table", {}, ...sections),
    ...names("Still planned", kept),
    ...names("Outputs that may change", answer.outputs),
  ];
}

function row(resource: Resource, send: Send): HTMLElement {
  const { address } = resource;
  const block = link(nameInModule(resource), tooltip(resource), () => send({ type: "openBlock", address }));
  const references = resource.via.map((each, index) =>
    link(`${each.argument}: ${each.address}`, `${each.path}:${each.line}`, () =>
      send({ type: "openReference", address, index }),
    ),
  );
  return html(
    "tr",
    { class: "resource" },
    html("td", {}, block, html("div", { class: "quiet" }, traits(resource).join(" · "))),
    html(
      "td",
      { class: "quiet" },
      resource.pulled_by === null ? "Asked for" : `Because of ${resource.pulled_by}`,
      ...references,
    ),
  );
}

function link(text: string, title: string, action: () => void): HTMLElement {
  const button = html("button", { class: "link", title }, text);
  button.addEventListener("click", action);
  return button;
}

function names(heading: string, items: string[]): HTMLElement[] {
  if (items.length === 0) return [];
  return [html("h2", {}, heading), html("ul", {}, ...items.map((item) => html("li", {}, item)))];
}
