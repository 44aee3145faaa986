import assert from "node:assert/strict";
import { describe } from "node:test";
import { commitAll, committedText } from "./support/git";
import { editorSession } from "./support/session";
import { eventually } from "./support/waiting";

const FILES = {
  "shop/data.tf": `resource "aws_db_instance" "main" {
  instance_class = "db.t3.micro"
  db_name        = "orders"
}
`,
};

describe("the preview", () => {
  const inEditor = editorSession();

  inEditor("marks a replacement as it is typed, explains it, lists it, and follows a commit", FILES, async (editor) => {
    commitAll(editor.folder);
    await editor.goTo("shop/data.tf", "orders");
    await editor.page.keyboard.type("all");
    await editor.expectMarkers(["replaces aws_db_instance.main"]);
    await editor.hover("It holds data");

    await editor.run("iac-ls: Preview What the Edits Change");
    await editor.expectText(editor.previewView, /aws_db_instance\.main\s*will be replaced/);

    await editor.goTo("shop/data.tf", "db_name");
    await editor.saveUntil("shop/data.tf", /allorders/);
    // A save that is still under way has emptied the file, and git may take it so.
    await eventually(() => {
      commitAll(editor.folder);
      assert.match(committedText(editor.folder, "shop/data.tf"), /allorders/);
    });
    await editor.expectMarkers([]);
    await editor.expectText(editor.previewView, /No changes/);
  });
});
