import { describe } from "node:test";
import { editorSession } from "./support/session";

describe("types", () => {
  const inEditor = editorSession();
  const files = {
    "root/root.tf": 'module "app" {\n  source = "../app"\n  pool = {\n    size = 1 # last\n  }\n}\n',
    "app/app.tf": [
      'variable "pool" {\n  type = object({ size = number, zones = optional(list(string), []) })\n}',
      'output "zone" {\n  value = var.pool.zones[0]\n}\n',
    ].join("\n"),
  };

  inEditor("a completed key clears the error that its lack caused in the module", files, async (editor) => {
    const { keyboard } = editor.page;
    const squiggle = editor.page.locator(".squiggly-error");
    await editor.goTo("app/app.tf", "[0]");
    await editor.hover(/is empty, so it has no index 0.*module\.app/s);

    await editor.goTo("root/root.tf", "# last");
    await keyboard.press("End");
    await keyboard.press("Enter");
    await keyboard.type("zo");
    await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "zones" }).waitFor();
    await keyboard.press("Enter");
    await keyboard.type('["a"]');
    await editor.saveUntil("root/root.tf", /zones += \["a"\]/);

    await editor.goTo("app/app.tf", "[0]");
    await squiggle.waitFor({ state: "detached" });
  });
});
