// The words in which the view describes resources and answers.

import { type Answer, explained, isClosed, type Resource } from "../protocol";

const MAX_INSTANCES_SHOWN = 10;

/** "1 resource", "2 resources" */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "5 resources and 1 data source" */
export function tally(resources: Resource[]): string {
  const dataCount = resources.filter(isData).length;
  const closedCount = resources.filter(isClosed).length;
  const managedCount = resources.length - dataCount - closedCount;

  const parts = [];
  if (managedCount > 0 || resources.length === 0) parts.push(plural(managedCount, "resource"));
  if (dataCount > 0) parts.push(plural(dataCount, "data source"));
  if (closedCount > 0) parts.push(plural(closedCount, "closed module"));
  return parts.join(" and ");
}

/** What the plan takes besides the block that was asked for, in a sentence or two. */
export function summary(answer: Answer): string {
  const others = explained(answer).filter((resource) => !resource.requested && !isEmpty(resource));
  const isIncomplete = answer.incomplete.length > 0;
  const amount = `${isIncomplete ? "at least " : ""}${tally(others)}`;
  const nothing = `nothing else${isIncomplete ? " that can be seen from here" : ""}`;
  const also = (verb: string) => (others.length > 0 ? `also ${verb} ${amount}` : `${verb} ${nothing}`);

  switch (answer.mode) {
    case "target":
      return `Targeting it ${also("plans")}.`;
    case "destroy":
      return `Destroying it ${also("destroys")}.`;
    case "exclude": {
      const kept = answer.resources.filter((resource) => !isEmpty(resource));
      return `Excluding it ${also("leaves out")}. The plan keeps ${tally(kept)}.`;
    }
  }
}

/** What sets a resource apart from the usual single managed instance. */
export function traits(resource: Resource): string[] {
  if (isClosed(resource)) return [resource.opened_by ? `closed: run ${resource.opened_by}` : "closed"];

  const { instances } = resource;
  const found = [];

  if (isData(resource)) found.push("data source");

  if (instances === null) found.push("instances unknown");
  else if (instances.length === 0) found.push("no instances");
  else if (instances.length > 1 || instances[0] !== resource.address) found.push(plural(instances.length, "instance"));

  if (resource.uncertain) found.push("uncertain");
  return found;
}

/** A resource's address, place and instances, a line for each. */
export function tooltip(resource: Resource): string {
  const instances = resource.instances?.filter((instance) => instance !== resource.address) ?? [];
  const lines = [resource.address, `${resource.path}:${resource.line}`, ...instances.slice(0, MAX_INSTANCES_SHOWN)];

  if (instances.length > MAX_INSTANCES_SHOWN) lines.push(`and ${instances.length - MAX_INSTANCES_SHOWN} more`);
  if (isClosed(resource)) lines.push(`What it holds is unknown: ${resource.reason}`);
  else if (resource.instances_unknown_because)
    lines.push(`Instances are unknown: ${resource.instances_unknown_because}`);
  if (resource.uncertain) lines.push("Reached only through the inputs of a module that could not be read.");

  return lines.join("\n");
}

/** A resource's address without its module's. */
export function nameInModule(resource: Resource): string {
  return resource.module === "" ? resource.address : resource.address.slice(resource.module.length + 1);
}

/** Whether it is a data source. */
export function isData(resource: Resource): boolean {
  return resource.kind === "data";
}

/** Whether it is known to have no instances. */
export function isEmpty(resource: Resource): boolean {
  return resource.instances?.length === 0;
}
