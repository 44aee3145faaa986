// Which files the server gets.

import * as vscode from "vscode";

/** The names of the files that the server reads. */
export const FILE_PATTERNS = ["**/*.{tf,tofu,tfvars,hcl}", "**/*.{tf,tofu,tfvars,tftest,tofutest}.json"];

/** By name, because the language id depends on which extension wins the file association. */
export const DOCUMENT_SELECTOR = FILE_PATTERNS.map((pattern) => ({ scheme: "file", pattern }));

/** Whether the server gets this document. */
export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENT_SELECTOR, document) > 0;
}
