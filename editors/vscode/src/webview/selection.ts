// Which resources are in view, so that a large answer stays readable.

import type { Resource } from "../protocol";

/** Above this many resources, modules start out folded. */
const FOLD_ABOVE = 40;

/** Whether the address contains `filter`, in any case. */
export function matches(resource: Resource, filter: string): boolean {
  return resource.address.toLowerCase().includes(filter.toLowerCase());
}

/** The resources that match, and those on the chains that lead to them. */
export function withChains(resources: Resource[], filter: string): Resource[] {
  const byAddress = new Map(resources.map((resource) => [resource.address, resource]));

  const kept = new Set<Resource>();
  for (const resource of resources) {
    if (!matches(resource, filter)) continue;

    let link: Resource | undefined = resource;
    while (link && !kept.has(link)) {
      kept.add(link);
      link = byAddress.get(link.pulled_by ?? "");
    }
  }

  return resources.filter((resource) => kept.has(resource));
}

/** Groups resources by module, in order of first appearance. The root module's name is empty. */
export function byModule(resources: Resource[]): Map<string, Resource[]> {
  const modules = new Map<string, Resource[]>();
  for (const resource of resources) {
    const members = modules.get(resource.module) ?? [];
    members.push(resource);
    modules.set(resource.module, members);
  }
  return modules;
}

/** The modules to show folded. `chosen` holds those that the user has folded or unfolded. */
export function foldedModules(resources: Resource[], chosen: Map<string, boolean>): Set<string> {
  const isLarge = resources.length > FOLD_ABOVE;

  const folded = new Set<string>();
  for (const [module, members] of byModule(resources)) {
    if (module === "") continue;

    const startsFolded = isLarge && members.length > 1 && !members.some((member) => member.requested);
    if (chosen.get(module) ?? startsFolded) folded.add(module);
  }
  return folded;
}
