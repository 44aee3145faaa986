// The `iac-ls/impact` request, as docs/protocol.md describes it.

/** The kind of plan: `-target`, `-destroy -target` or `-exclude`. */
export type Mode = "target" | "destroy" | "exclude";

/** A shell for which the server can quote a command. */
export type Shell = "bash" | "zsh" | "fish" | "powershell" | "cmd";

/** A position in a document, counted from 0. */
export interface Position {
  line: number;
  character: number;
}

/** Where something is written: `uri` and `range` to open it, `path` and `line` to show it. */
export interface Place {
  uri: string;
  range: { start: Position; end: Position };
  path: string;
  line: number;
}

/** The argument of the commands that code lenses and the hover hold. */
export interface BlockQuery {
  textDocument: { uri: string };
  position: Position;
  answer?: number;
}

/** Asks about addresses in the root module whose URI is `root`. */
export interface AddressQuery {
  root: string;
  addresses: string[];
}

/** The parameters of the request. */
export type ImpactParams = (BlockQuery | AddressQuery) & { mode?: Mode };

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
  through: string[];
  via: Reference[];
}

/** What a plan from one root module takes. */
export interface Answer {
  root: string;
  mode: Mode;
  engine: string;
  targets: string[];
  resources: Resource[];
  excluded: Resource[];
  outputs: string[];
  incomplete: { address: string; reason: string }[];
  notes: { code: string; message: string }[];
  unmatched: { address: string }[];
  command: string;
}

/** The resources that carry chains: those taken, or in exclude mode those left out. */
export function explained(answer: Answer): Resource[] {
  return answer.mode === "exclude" ? answer.excluded : answer.resources;
}
