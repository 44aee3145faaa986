import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, describe, it } from "node:test";
import { BINARY_NAME, findServer } from "../src/binary";

describe("finding the server", () => {
  const scratch = mkdtempSync(path.join(tmpdir(), "iac-ls-"));
  after(() => rmSync(scratch, { recursive: true }));
  const folderWithServer = (name: string) => {
    mkdirSync(path.join(scratch, name));
    writeFileSync(path.join(scratch, name, BINARY_NAME), "", { mode: 0o755 });
    return path.join(scratch, name);
  };
  const [bundled, installed] = [folderWithServer("bundled"), folderWithServer("installed")];
  const installedServer = path.join(installed, BINARY_NAME);

  it("prefers the setting, then the bundled one, then PATH", () => {
    assert.equal(findServer(installedServer, bundled, ""), installedServer);
    assert.equal(findServer("iac-ls", bundled, installed), installedServer);
    assert.equal(findServer("", bundled, installed), path.join(bundled, BINARY_NAME));
    assert.equal(findServer("", scratch, installed), installedServer);
  });

  it("says what to do when there is none", () => {
    assert.throws(
      () => findServer("", scratch, scratch),
      /Install the \.vsix for this platform, or set iac-ls\.server\.path/,
    );
    assert.throws(() => findServer(installed, bundled, ""), /There is no program at/);
  });

  it("runs nothing by a relative path", () => {
    const relative = path.relative(process.cwd(), installed);
    assert.throws(() => findServer(path.join(relative, BINARY_NAME), bundled, ""), /is not absolute/);
    assert.throws(() => findServer("", scratch, relative), /neither in this extension nor on PATH/);
  });
});
