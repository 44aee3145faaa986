import * as vscode from "vscode";

export const FILE_PATTERNS = ["**/*.{tf,tofu,tfvars,hcl}", "**/*.{tf,tofu,tfvars,tftest,tofutest}.json"];

/** By name, because the language id depends on which extension wins the file association. */
export const DOCUMENT_SELECTOR = FILE_PATTERNS.map((pattern) => ({ scheme: "file", pattern }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENT_SELECTOR, document) > 0;
}
