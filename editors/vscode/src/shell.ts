// Tells from a terminal's program how to quote a command for it.

import type { Shell } from "./protocol";

const SHELLS = new Map<string, Shell>([
  ["bash", "bash"],
  ["sh", "bash"],
  ["dash", "bash"],
  ["ksh", "bash"],
  ["wsl", "bash"],
  ["zsh", "zsh"],
  ["fish", "fish"],
  ["powershell", "powershell"],
  ["pwsh", "powershell"],
  ["cmd", "cmd"],
]);

/** The quoting that suits the program with this name or path, if we know it. */
export function shellOf(program: string): Shell | undefined {
  const name = program.toLowerCase().replace(/^.*[\\/]|\.exe$/g, "");
  return SHELLS.get(name);
}
