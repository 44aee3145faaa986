// Where the scripts find their inputs and leave the package.

import * as path from "node:path";
import manifest from "../package.json";
import { BINARY_NAME } from "../src/binary";

/** The folder of the extension's source. */
export const EXTENSION = path.resolve(__dirname, "..");

/** The top folder of the repository. */
export const REPOSITORY = path.resolve(EXTENSION, "..", "..");

/** The server that goes into the package. */
export const SERVER = path.resolve(
  process.env.IAC_LS_BINARY ?? path.join(REPOSITORY, "target", "release", BINARY_NAME),
);

/** The platform that the server was built for, as VS Code names it. */
export const TARGET = process.env.IAC_LS_VSCE_TARGET ?? `${process.platform}-${process.arch}`;

/** The package that is made. */
export const VSIX = path.join(EXTENSION, `iac-ls-${manifest.version}-${TARGET}.vsix`);
