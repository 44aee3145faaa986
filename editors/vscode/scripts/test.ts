// Packages the extension, then runs the test files that are named, or all of them.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import * as path from "node:path";
import { EXTENSION } from "./paths";

const NODE = [process.execPath, "--import", "tsx"];
const LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

function packageAndTest(): boolean {
  const files = testFiles();

  // Where the system allows it, the editor gets a network of its own with nothing but loopback.
  const isolation = succeeds([...LOOPBACK_ONLY, "true"], "ignore") ? LOOPBACK_ONLY : [];

  if (!succeeds([...NODE, "scripts/package.ts"])) return false;
  return succeeds([...isolation, ...NODE, "--test", "--test-concurrency=1", "--test-reporter=spec", ...files]);
}

function succeeds([program = "", ...words]: string[], stdio: "inherit" | "ignore" = "inherit"): boolean {
  return spawnSync(program, words, { cwd: EXTENSION, stdio }).status === 0;
}

function testFiles(): string[] {
  const named = process.argv.slice(2);
  if (named.length > 0) return named;

  const names = readdirSync(path.join(EXTENSION, "test")).filter((name) => name.endsWith(".test.ts"));
  return names.map((name) => path.join("test", name));
}

process.exitCode = packageAndTest() ? 0 : 1;
