import * as path from "node:path";
import manifest from "../package.json";
import { BINARY_NAME } from "../src/binary";

export const EXTENSION = path.resolve(__dirname, "..");
export const REPOSITORY = path.resolve(EXTENSION, "..", "..");

export const SERVER = path.resolve(
  process.env.IAC_LS_BINARY ?? path.join(REPOSITORY, "target", "release", BINARY_NAME),
);

/** The platform that the server was built for, as VS Code names it. */
export const TARGET = process.env.IAC_LS_VSCE_TARGET ?? `${process.platform}-${process.arch}`;

export const VSIX = path.join(EXTENSION, `iac-ls-${manifest.version}-${TARGET}.vsix`);
