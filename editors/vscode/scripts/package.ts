// Makes the .vsix for one platform, from a folder that holds exactly what it is to contain.

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import manifest from "../package.json";
import { thirdPartyNotices } from "./notices";
import { EXTENSION, REPOSITORY, SERVER, TARGET, VSIX } from "./paths";

const STAGE = path.join(EXTENSION, "build", "extension");

async function main(): Promise<void> {
  if (!existsSync(SERVER)) {
    throw new Error(`There is no server at ${SERVER}. Run \`cargo build --release\`, or set IAC_LS_BINARY.`);
  }

  rmSync(STAGE, { recursive: true, force: true });
  await bundle();
  copyFiles();
  writeGeneratedFiles();

  await createVSIX({
    cwd: STAGE,
    packagePath: VSIX,
    target: TARGET,
    dependencies: false,
    allowMissingRepository: true,
  });
}

async function bundle(): Promise<void> {
  const common = { absWorkingDir: EXTENSION, bundle: true, minify: true, target: "es2022" };

  await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    outdir: path.join(STAGE, "dist"),
    platform: "node",
    external: ["vscode"],
  });

  await build({
    ...common,
    entryPoints: ["src/webview/main.ts", "src/webview/style.css"],
    outdir: path.join(STAGE, "dist", "webview"),
  });
}

function copyFiles(): void {
  for (const name of ["language", "README.md"]) {
    cpSync(path.join(EXTENSION, name), path.join(STAGE, name), { recursive: true });
  }

  const server = path.join(STAGE, "server", TARGET.startsWith("win32") ? "iac-ls.exe" : "iac-ls");
  cpSync(SERVER, server, { dereference: true });
  chmodSync(server, 0o755);
}

function writeGeneratedFiles(): void {
  const write = (name: string, text: string) => writeFileSync(path.join(STAGE, name), text);
  const shippedManifest = { ...manifest, scripts: undefined, devDependencies: undefined, prettier: undefined };

  write("LICENSE.txt", licence());
  write("THIRD-PARTY-NOTICES.txt", thirdPartyNotices());
  write(".vscodeignore", "");
  write("package.json", JSON.stringify(shippedManifest, null, 2));
}

function licence(): string {
  const texts = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) =>
    readFileSync(path.join(REPOSITORY, "docs", name), "utf8"),
  );
  const introduction = "iac-ls is under either of the two licences below, at your choice.\n";

  return [introduction, ...texts].join(`\n${"-".repeat(80)}\n\n`);
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
