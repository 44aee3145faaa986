// The `iac-ls/impact` request, as docs/protocol.md describes it.

export type Mode = "target" | "destroy" | "exclude";
export type Shell = "bash" | "zsh" | "fish" | "powershell" | "cmd";

export interface Position {
  line: number;
  character: number;
}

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

export interface AddressQuery {
  root: string;
  addresses: string[];
}

export type ImpactParams = (BlockQuery | AddressQuery) & { mode?: Mode };

export interface Reference extends Place {
  address: string;
  argument: string;
}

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
