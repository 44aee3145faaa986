// The rows of the roots view. Those below a root are made only when it is unfolded, since the graph may have cycles.

import type { Doubt, Root, Roots } from "../protocol";

/** Which way the rows below a root lead. */
type Relation = "needs" | "needed by";

/** A row, in plain text. */
export interface Row {
  label: string;
  description: string;
  icon: string;
  /** What a click opens: a URI, or a line of a file whose path is as the server gives it. */
  opens?: { uri: string } | Doubt;
  /** Absent where there is nothing to unfold. */
  children?: () => Row[];
}

/** The roots by path, and the arrows that lead to each. */
interface Graph {
  roots: Map<string, Root>;
  dependents: Map<string, string[]>;
}

const ICONS: Record<Relation, string> = { needs: "arrow-left", "needed by": "arrow-right" };

const UNPLANNED: Record<NonNullable<Root["unplanned"]>, string> = {
  included: "not planned: other units include it",
  template: "not planned: a template of a stack",
  excluded: "not planned: excluded",
};

/** What may be missing, the roots in dependency order, and then those that are never planned. */
export function topRows({ roots, incomplete }: Roots): Row[] {
  const graph = graphOf(roots);
  const ordered = [...roots.filter((root) => !root.unplanned), ...roots.filter((root) => root.unplanned)];

  const rows = ordered.map((root) => rootRow(graph, root));
  return incomplete.length > 0 ? [doubtsRow(incomplete), ...rows] : rows;
}

/** A sentence for the top of the view. */
export function summary({ roots, incomplete }: Roots): string {
  if (roots.length === 0 && incomplete.length === 0) return "No root module or Terragrunt unit was found.";

  const planned = roots.filter((root) => !root.unplanned).length;
  const count = `${plural(planned, "root")}, in dependency order.`;
  return incomplete.length > 0 ? `${count} Some may be missing, or out of order.` : count;
}

function graphOf(roots: Root[]): Graph {
  const graph: Graph = { roots: new Map(), dependents: new Map() };

  for (const root of roots) {
    graph.roots.set(root.path, root);

    for (const needed of root.dependencies) {
      const dependents = graph.dependents.get(needed) ?? [];
      dependents.push(root.path);
      graph.dependents.set(needed, dependents);
    }
  }
  return graph;
}

function related(graph: Graph, root: Root, relation: Relation): string[] {
  return relation === "needs" ? root.dependencies : (graph.dependents.get(root.path) ?? []);
}

function doubtsRow(doubts: Doubt[]): Row {
  const doubtRow = (doubt: Doubt): Row => ({
    label: doubt.reason.replaceAll("`", ""),
    // Many units can share the file that the doubt is in.
    description: `${doubt.path}:${doubt.line}${doubt.root === null ? "" : `, for ${doubt.root}`}`,
    icon: "warning",
    opens: doubt,
  });

  return {
    label: "Incomplete",
    description: plural(doubts.length, "reason"),
    icon: "warning",
    children: () => doubts.map(doubtRow),
  };
}

function rootRow(graph: Graph, root: Root): Row {
  const row: Row = { label: root.path, description: "", icon: root.unplanned ? "circle-slash" : "package" };
  if (root.uri !== null) row.opens = { uri: root.uri };

  const relations = (["needs", "needed by"] as const).filter((relation) => related(graph, root, relation).length > 0);
  if (relations.length > 0) {
    row.children = () => relations.flatMap((relation) => relatedRows(graph, root, relation, []));
  }

  const words = [root.unplanned ? UNPLANNED[root.unplanned] : `level ${root.level}`];
  for (const relation of relations) words.push(`${relation} ${related(graph, root, relation).length}`);
  words.push(root.kind === "terragrunt" ? "unit" : "root module");
  if (root.stack !== undefined) words.push(`stack ${root.stack}`);

  row.description = words.join(" · ");
  return row;
}

/** Each unfolds further in the same direction. `above` are the paths that led to `from`. */
function relatedRows(graph: Graph, from: Root, relation: Relation, above: string[]): Row[] {
  const chain = [...above, from.path];

  return related(graph, from, relation).map((path) => {
    const row: Row = { label: `${relation} ${path}`, description: "", icon: ICONS[relation] };
    const root = graph.roots.get(path);
    if (!root) return { ...row, description: "not among the roots" };

    if (root.uri !== null) row.opens = { uri: root.uri };
    if (chain.includes(path)) return { ...row, description: "closes a cycle", icon: "sync" };

    if (root.unplanned) row.description = UNPLANNED[root.unplanned];
    if (related(graph, root, relation).length > 0) row.children = () => relatedRows(graph, root, relation, chain);
    return row;
  });
}

function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
