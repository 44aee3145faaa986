// The words in which the status item describes a module's context.

import { rootName } from "../impact/roots";
import type { Context } from "../protocol";

const ENGINES: Record<string, string> = { terraform: "Terraform", tofu: "OpenTofu" };

/** VS Code draws `$(name)` as an icon, and a file's name could hold that. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** A few words each for the engine, the root, the workspace and what was skipped. */
export function headlines({ indexing, module }: Context): string[] {
  if (indexing) return ["indexing"];
  if (!module) return [];

  const root =
    module.rootsInUse > 1 ? `${module.rootsInUse} roots` : (rootName(module.root).split(/[\\/]/).at(-1) ?? "");
  const words = [ENGINES[module.engine] ?? module.engine, root];

  if (module.assumed.workspace_from !== "default") words.push(module.assumed.workspace ?? "unknown workspace");
  if (module.skipped.length > 0) words.push(`${module.skipped.length} skipped`);
  return words;
}

/** The same in sentences. */
export function details({ indexing, module }: Context): string[] {
  if (indexing) return ["Reading the workspace."];
  if (!module) return [];

  const others = module.rootsInUse > 1 ? `, one of ${module.rootsInUse} that call this module` : "";
  const lines = [`Root module: ${rootName(module.root)}${others}`, module.assumed.message.replaceAll("`", "")];

  if (module.skipped.length > 0) {
    lines.push(`Modules, providers and files that were skipped: ${module.skipped.length}. Click to list them.`);
  }
  return lines;
}
