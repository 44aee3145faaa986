import { isProgram, onPath } from "../../src/binary";

export function programOnPath(name: string): string {
  const found = onPath(name, process.env.PATH ?? "").find(isProgram);
  if (found === undefined) throw new Error(`These tests need ${name} on PATH.`);
  return found;
}
