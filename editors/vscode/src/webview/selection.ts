// Which resources are in view, so that a large answer stays readable.

import type { Resource } from "../protocol";

/** Above this many resources, modules start out folded. */
const FOLD_ABOVE = 40;

export function matches(resource: Resource, filter: string): boolean {
  return resource.address.toLowerCase().includes(filter.toLowerCase());
}

/** The resources that match, and those on the chains that lead to them. */
export function withChains(resources: Resource[], filter: string): Resource[] {
  const byAddress = new Map(resources.map((each) => [each.address, each]));
  const kept = new Set<Resource>();
  for (const match of resources.filter((each) => matches(each, filter))) {
    let link: Resource | undefined = match;
    while (link && !kept.has(link)) {
      kept.add(link);
      link = byAddress.get(link.pulled_by ?? "");
    }
  }
  return resources.filter((each) => kept.has(each));
}

/** In order of first appearance. The root module's name is empty. */
export function byModule(resources: Resource[]): Map<string, Resource[]> {
  const modules = new Map<string, Resource[]>();
  for (const resource of resources) {
    const members = modules.get(resource.module) ?? [];
    members.push(resource);
    modules.set(resource.module, members);
  }
  return modules;
}

/** `chosen` holds the modules that the user has folded or unfolded. */
export function foldedModules(resources: Resource[], chosen: Map<string, boolean>): Set<string> {
  const foldsAtFirst = (members: Resource[]) =>
    resources.length > FOLD_ABOVE && members.length > 1 && !members.some((each) => each.requested);
  const folded = [...byModule(resources)].filter(
    ([name, members]) => name !== "" && (chosen.get(name) ?? foldsAtFirst(members)),
  );
  return new Set(folded.map(([name]) => name));
}
