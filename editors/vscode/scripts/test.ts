// Packages the extension, then runs the test files that are named, or all of them.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import * as path from "node:path";
import { EXTENSION } from "./paths";

const NODE = [process.execPath, "--import", "tsx"];
const LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

function succeeds([program = "", ...words]: string[], stdio: "inherit" | "ignore" = "inherit"): boolean {
  return spawnSync(program, words, { cwd: EXTENSION, stdio }).status === 0;
}

const named = process.argv.slice(2);
const all = readdirSync(path.join(EXTENSION, "test")).filter((name) => name.endsWith(".test.ts"));
const files = named.length > 0 ? named : all.map((name) => path.join("test", name));

// Where the system allows it, the editor gets a network of its own with nothing but loopback.
const isolation = succeeds([...LOOPBACK_ONLY, "true"], "ignore") ? LOOPBACK_ONLY : [];

const passed =
  succeeds([...NODE, "scripts/package.ts"]) &&
  succeeds([...isolation, ...NODE, "--test", "--test-concurrency=1", "--test-reporter=spec", ...files]);
process.exitCode = passed ? 0 : 1;
