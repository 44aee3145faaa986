// The answer as a table, with a link for every block and reference.

import type { FromPage } from "../impact/messages";
import { type Answer, drawn, type Resource } from "../protocol";
import { html } from "./dom";
import { byModule, matches } from "./selection";
import { nameInModule, tooltip, traits } from "./wording";

type Send = (message: FromPage) => void;

/** The resources that match `filter`, by module, then what is still planned and the outputs. */
export function drawList(answer: Answer, filter: string, send: Send): HTMLElement[] {
  const matching = (resources: Resource[]) => resources.filter((resource) => matches(resource, filter));
  const modules = byModule(matching(drawn(answer)));
  const sections = [...modules].map(([module, members]) => section(module, members, send));
  const stillPlanned = answer.mode === "exclude" ? matching(answer.resources).map(({ address }) => address) : [];

  return [
    html("table", {}, ...sections),
    ...headedList("Still planned", stillPlanned),
    ...headedList("Outputs that may change", answer.outputs),
  ];
}

function section(module: string, members: Resource[], send: Send): HTMLElement {
  const heading = html("th", { colspan: 2, scope: "rowgroup" }, module === "" ? "Root module" : module);
  return html("tbody", {}, html("tr", {}, heading), ...members.map((resource) => row(resource, send)));
}

function row(resource: Resource, send: Send): HTMLElement {
  const { address } = resource;
  const block = link(nameInModule(resource), tooltip(resource), () => send({ type: "openBlock", address }));
  const references = resource.via.map((reference, index) =>
    link(`${reference.argument}: ${reference.address}`, `${reference.path}:${reference.line}`, () =>
      send({ type: "openReference", address, index }),
    ),
  );
  const cause = resource.pulled_by === null ? "Asked for" : `Because of ${resource.pulled_by}`;

  return html(
    "tr",
    { class: "resource" },
    html("td", {}, block, html("div", { class: "quiet" }, traits(resource).join(" · "))),
    html("td", { class: "quiet" }, cause, ...references),
  );
}

function link(text: string, title: string, action: () => void): HTMLElement {
  const button = html("button", { class: "link", title }, text);
  button.addEventListener("click", action);
  return button;
}

function headedList(heading: string, items: string[]): HTMLElement[] {
  if (items.length === 0) return [];
  return [html("h2", {}, heading), html("ul", {}, ...items.map((item) => html("li", {}, item)))];
}
