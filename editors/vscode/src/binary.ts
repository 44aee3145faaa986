// Finds the server's program, and checks that it is iac-ls.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const SUFFIX = process.platform === "win32" ? ".exe" : "";

const VERSION_TIMEOUT_MS = 30_000;

/** The server's file name on this platform. */
export const BINARY_NAME = `iac-ls${SUFFIX}`;

/** The server's absolute path. Throws an error that tells the user what to do when there is none. */
export function findServer(configured: string, bundledFolder: string, searchPath: string): string {
  if (configured !== "") return findConfigured(configured, searchPath);

  const found = [path.join(bundledFolder, BINARY_NAME), ...onPath("iac-ls", searchPath)].find(isProgram);
  if (found !== undefined) return found;

  throw new Error(
    "The iac-ls server is neither in this extension nor on PATH. " +
      "Install the .vsix for this platform, or set iac-ls.server.path to the server.",
  );
}

function findConfigured(configured: string, searchPath: string): string {
  const program = /^~[\\/]/.test(configured) ? path.join(homedir(), configured.slice(2)) : configured;
  const isName = path.basename(program) === program;
  const advice = "Correct iac-ls.server.path, or clear it to use the bundled server.";

  // A relative path would name a file of whichever workspace is open.
  if (!isName && !path.isAbsolute(program)) throw new Error(`The path ${configured} is not absolute. ${advice}`);

  const candidates = isName ? onPath(program, searchPath) : [program, program + SUFFIX];
  const found = candidates.find(isProgram);
  if (found !== undefined) return found;

  throw new Error(`There is no program ${isName ? `named ${program} on PATH` : `at ${program}`}. ${advice}`);
}

/** The language client would wait for ever on another program, so it is asked for its version first. */
export function checkServer(program: string): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, ["--version"], { timeout: VERSION_TIMEOUT_MS }, (error, output) => {
      if (output.startsWith("iac-ls ")) resolve();
      else reject(new Error(`Check that ${program} is iac-ls, built for this platform. ${error?.message ?? ""}`));
    });
    child.stdin?.end();
  });
}

/** Where on PATH a program could be. Leaves out relative entries such as `.`, which a workspace could fill. */
export function onPath(name: string, searchPath: string): string[] {
  const file = name.endsWith(SUFFIX) ? name : name + SUFFIX;
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, file));
}

/** Whether this is a file that may be run. */
export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
