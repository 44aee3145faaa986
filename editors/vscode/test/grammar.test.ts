import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { before, describe, it } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { EXTENSION, REPOSITORY } from "../scripts/paths";

/** A source, and the start of the innermost scope at the first occurrence of each piece of it. */
const CASES: Record<string, [string, Record<string, string>]> = {
  blocks: [
    'resource "aws_vpc" main {\n  lifecycle { größe = 1.5e3 }\n}',
    {
      resource: "storage.type",
      aws_vpc: "entity.name.type",
      main: "entity.name.type",
      lifecycle: "storage.type",
      größe: "variable.other.property",
      e3: "constant.numeric",
    },
  ],
  comments: [
    '# one\nx = "#two" // three\n/* four\nfive */ y = null',
    { one: "comment", two: "string", three: "comment", five: "comment", null: "constant.language" },
  ],
  references: [
    "x = var.list[*].true == aws_vpc.a-2.id ? provider::aws::arn_parse(z) : list(string)",
    {
      var: "variable.language",
      true: "variable.other.member",
      "==": "keyword.operator.hcl",
      "2": "variable.other.member",
      arn_parse: "entity.name.function",
      string: "support.type",
    },
  ],
  templates: [
    'x = "a\\n $${plain} ${upper("in}ner")} %{ if ok }yes%{ endif } \\q"',
    {
      "\\n": "constant.character.escape",
      plain: "string",
      upper: "entity.name.function",
      ner: "string",
      if: "keyword.control",
      ok: "variable",
      yes: "string",
      "\\q": "invalid",
    },
  ],
  heredocs: [
    'x = <<-EOT\n  EOT is not alone # text "\n  ${local.y}\n  EOT\nafter = 1',
    {
      alone: "string.unquoted.heredoc",
      text: "string.unquoted.heredoc",
      local: "variable.language",
      after: "variable.other.property",
    },
  ],
  "for expressions": [
    "x = {\n  for k, v in items : k => v... if true\n}\ny = { format = 1 }",
    {
      for: "keyword.control",
      in: "keyword.control",
      "=>": "keyword.operator",
      if: "keyword.control",
      format: "variable.other.property",
    },
  ],
  "keywords used as names": [
    "x = { for = 1, in = 2 }",
    { for: "variable.other.property", in: "variable.other.property" },
  ],
  "an unclosed string": ['x = "open\nnext = 1', { open: "string", next: "variable.other.property" }],
};

describe("the grammar", () => {
  let grammar: IGrammar;
  before(async () => {
    await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
    const file = path.join(EXTENSION, "language", "grammar.json");
    const registry = new Registry({
      onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
      loadGrammar: () => Promise.resolve(null),
    });
    grammar = await registry.addGrammar(parseRawGrammar(readFileSync(file, "utf8"), file));
  });

  function tokenise(source: string): { scopeByOffset: string[]; depth: number } {
    const scopeByOffset: string[] = [];
    let state = INITIAL;
    for (const line of source.split("\n")) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
      for (let column = 0; column <= line.length; column++) {
        scopeByOffset.push(tokens.findLast((token) => token.startIndex <= column)?.scopes.at(-1) ?? "");
      }
      state = ruleStack;
    }
    return { scopeByOffset, depth: state.depth };
  }

  for (const [name, [source, expected]] of Object.entries(CASES)) {
    it(`colours ${name}`, () => {
      const { scopeByOffset, depth } = tokenise(source);
      const found = Object.entries(expected).map(([piece, scope]) => [
        piece,
        scopeByOffset[source.indexOf(piece)]?.slice(0, scope.length),
      ]);
      assert.deepEqual(Object.fromEntries(found), expected);
      assert.equal(depth, 1, "all that was opened is closed");
    });
  }

  it("gives every word of the demo a scope", () => {
    const source = readFileSync(path.join(REPOSITORY, "fixtures", "demo", "main.tf"), "utf8");
    const { scopeByOffset } = tokenise(source);
    const plain = [...source.matchAll(/\w+/g)].filter((word) =>
      /^(source|meta)\./.test(scopeByOffset[word.index] ?? ""),
    );
    assert.deepEqual(plain.flat(), []);
  });
});
