import { type Answer, explained, type Resource } from "../protocol";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "5 resources and 1 data source" */
export function tally(resources: Resource[]): string {
  const data = resources.filter(isData).length;
  const managed = resources.length - data;
  const parts = [];
  if (managed > 0 || data === 0) parts.push(plural(managed, "resource"));
  if (data > 0) parts.push(plural(data, "data source"));
  return parts.join(" and ");
}

export function summary(answer: Answer): string {
  if (answer.unmatched.length > 0 && explained(answer).length === 0) return "Nothing has this address any more.";
  const others = explained(answer).filter((each) => !each.requested && !isEmpty(each));
  const amount = `${answer.incomplete.length > 0 ? "at least " : ""}${tally(others)}`;
  const nothing = `nothing else${answer.incomplete.length > 0 ? " that can be seen from here" : ""}`;
  const also = (verb: string) => (others.length > 0 ? `also ${verb} ${amount}` : `${verb} ${nothing}`);
  switch (answer.mode) {
    case "target":
      return `Targeting it ${also("plans")}.`;
    case "destroy":
      return `Destroying it ${also("destroys")}.`;
    case "exclude":
      return `Excluding it ${also("leaves out")}. The plan keeps ${tally(answer.resources.filter((each) => !isEmpty(each)))}.`;
  }
}

/** What sets a resource apart from the usual single managed instance. */
export function traits(resource: Resource): string[] {
  const { instances } = resource;
  const found = [];
  if (isData(resource)) found.push("data source");
  if (instances === null) found.push("instances unknown");
  else if (instances.length === 0) found.push("no instances");
  else if (instances.length > 1 || instances[0] !== resource.address) found.push(plural(instances.length, "instance"));
  if (resource.uncertain) found.push("uncertain");
  return found;
}

const MAX_INSTANCES_SHOWN = 10;

export function tooltip(resource: Resource): string {
  const instances = resource.instances?.filter((each) => each !== resource.address) ?? [];
  const lines = [resource.address, `${resource.path}:${resource.line}`, ...instances.slice(0, MAX_INSTANCES_SHOWN)];
  if (instances.length > MAX_INSTANCES_SHOWN) lines.push(`and ${instances.length - MAX_INSTANCES_SHOWN} more`);
  if (resource.instances_unknown_because) lines.push(`Instances are unknown: ${resource.instances_unknown_because}`);
  if (resource.uncertain) lines.push("Reached only through the inputs of a module that could not be read.");
  return lines.join("\n");
}

export function nameInModule(resource: Resource): string {
  return resource.module === "" ? resource.address : resource.address.slice(resource.module.length + 1);
}

export function isData(resource: Resource): boolean {
  return resource.kind === "data";
}

export function isEmpty(resource: Resource): boolean {
  return resource.instances?.length === 0;
}
