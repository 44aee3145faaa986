import assert from "node:assert/strict";
import { it } from "node:test";
import { shellOf } from "../src/shell";

it("a terminal's program names its quoting", () => {
  const programs = [
    "/bin/zsh",
    "/usr/bin/dash",
    "C:\\Windows\\System32\\CMD.EXE",
    "C:\\Program Files\\PowerShell\\7\\pwsh.exe",
    "nu",
    "",
  ];
  assert.deepEqual(programs.map(shellOf), ["zsh", "bash", "cmd", "powershell", undefined, undefined]);
});
