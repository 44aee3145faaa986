// The requests that iac-ls adds to the protocol, as docs/protocol.md describes them.

/** The kind of plan: `-target`, `-destroy -target` or `-exclude`. */
export type Mode = "target" | "destroy" | "exclude";

/** A shell for which the server can quote a command. */
export type Shell = "bash" | "zsh" | "fish" | "powershell" | "cmd";

/** A position in a document, counted from 0. */
export interface Position {
  line: number;
  character: number;
}

/** A stretch of a document. */
export interface Range {
  start: Position;
  end: Position;
}

/** Where something is written: `uri` and `range` to open it, `path` and `line` to show it. */
export interface Place {
  uri: string;
  range: Range;
  path: string;
  line: number;
}

/** The argument of the commands that code lenses and the hover hold. */
export interface BlockQuery {
  textDocument: { uri: string };
  position: Position;
  /** In the document's module. It holds even if the block has moved since. */
  address?: string;
  /** Which of several answers is meant: by its root and its address there, or else by its number. */
  root?: string;
  block?: string;
  answer?: number;
}

/** Asks about a block of the root module whose URI is `root`, perhaps with the place to which it has moved. */
export interface FollowQuery {
  root: string;
  block: string;
  textDocument?: { uri: string };
  position?: Position;
}

/** The parameters of `iac-ls/impact`. */
export type ImpactParams = (BlockQuery | FollowQuery) & { mode?: Mode };

/** One link of the chain that brings a resource in. */
export interface Reference extends Place {
  address: string;
  argument: string;
}

/** A block in an answer, and why it is there. */
export interface Resource extends Place {
  address: string;
  /** Empty in the root module. */
  module: string;
  kind: string;
  requested: boolean;
  uncertain: boolean;
  instances: string[] | null;
  instances_unknown_because?: string | null;
  pulled_by: string | null;
  /** The last closed module on the way to it. */
  behind?: string | null;
  through: string[];
  via: Reference[];
}

/** The call of a module that cannot be looked into. */
export interface ClosedModule extends Resource {
  kind: "module";
  reason: string;
  opened_by: string | null;
}

/** The workspace and the variable files that an answer is for. */
export interface Assumed {
  workspace: string | null;
  workspace_from: "chosen" | "environment" | "selected" | "default";
  message: string;
}

/** What a plan from one root module takes. */
export interface Answer {
  root: string;
  block?: string;
  header?: { uri: string; range: Range };
  mode: Mode;
  engine: string;
  assumed: Assumed;
  closed_modules: ClosedModule[];
  targets: string[];
  resources: Resource[];
  excluded: Resource[];
  outputs: string[];
  incomplete: { address: string; reason: string }[];
  notes: { code: string; message: string }[];
  unmatched: { address: string }[];
  command: string;
}

/** Asks what the answers about a file, or about the module in a folder, rest on. */
export type ContextQuery = ({ textDocument: { uri: string } } | { folder: string }) & { alternatives?: boolean };

/** The result of `iac-ls/context`. */
export interface Context {
  indexing: boolean;
  module: ModuleContext | null;
}

/** What the answers about one module rest on. Roots are URIs, and variable files are relative to `root`. */
export interface ModuleContext {
  root: string;
  roots: string[];
  rootsInUse: number;
  engine: string;
  assumed: Assumed;
  chosenVarFiles: string[];
  skipped: { kind: string; name: string; reason: string }[];
  workspaces?: string[];
  varFiles?: string[];
}

/** A stretch of a file. */
export interface Location {
  uri: string;
  range: Range;
}

/** A line whose edit deletes or replaces something, or may. */
export interface Marker {
  range: Range;
  text: string;
  certain: boolean;
}

/** What a plan would do to one instance. A location is null if its file is gone. */
export interface Change {
  address: string;
  action: "delete" | "replace" | "forget" | "update" | "create" | "move" | "import";
  certain: boolean;
  stateful: boolean;
  fate: string;
  details: string[];
  location: Location | null;
  because: { address: string; earlier: boolean; location: Location | null }[];
}

/** All that changes in one root module. */
export interface RootPreview {
  root: string;
  headline: string;
  changes: Change[];
  remarks: string[];
}

/** The result of `iac-ls/preview`. */
export interface Preview {
  state: "ready" | "pending" | "unavailable";
  message?: string;
  markers: Marker[];
  roots?: RootPreview[];
}

/** A root module or a Terragrunt unit. Paths are relative to the folder that is open. */
export interface Root {
  path: string;
  kind: "terraform" | "terragrunt";
  /** They need not be among the roots. */
  dependencies: string[];
  level: number;
  /** The file to open. */
  uri: string | null;
  unplanned?: "included" | "template" | "excluded";
  stack?: string;
}

/** Why a root or a dependency may be missing. `line` counts from 1. */
export interface Doubt {
  root: string | null;
  path: string;
  line: number;
  reason: string;
}

/** The result of `iac-ls/roots`. The roots are in dependency order. */
export interface Roots {
  roots: Root[];
  incomplete: Doubt[];
  mermaid: string;
}

/** Whether it stands for a module that cannot be looked into. */
export function isClosed(resource: Resource): resource is ClosedModule {
  return resource.kind === "module";
}

/** All that has a box: the explained resources and the closed modules, with chains that pass through those. */
export function drawn(answer: Answer): Resource[] {
  return [...explained(answer), ...answer.closed_modules].map((resource) => ({
    ...resource,
    pulled_by: resource.behind ?? resource.pulled_by,
  }));
}

/** The resources that carry chains: those taken, or in exclude mode those left out. */
export function explained(answer: Answer): Resource[] {
  return answer.mode === "exclude" ? answer.excluded : answer.resources;
}
