// The block that the impact view is about, through edits, renames and changes on disk.

import * as vscode from "vscode";
import type { Answer, FollowQuery, Position } from "../protocol";
import { moved } from "./anchor";

/** A block, by its address and by the place of its header. */
export class Subject {
  private readonly document: string | undefined;
  private anchor: Position | undefined;
  /** A file that is not open changes without our seeing how, so only a place that followed edits counts. */
  private wasEdited = false;

  constructor(private readonly answer: Answer) {
    this.document = answer.header && vscode.Uri.parse(answer.header.uri).toString();
    this.anchor = answer.header?.range.start;
  }

  /** Its address in the last answer, without instance keys. */
  get address(): string {
    return this.answer.block ?? this.answer.targets.join(", ");
  }

  /** The URI of its root module. */
  get root(): string {
    return this.answer.root;
  }

  /** Takes note of an edit, and says whether it was to the block's file. */
  follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): boolean {
    if (document.uri.toString() !== this.document || contentChanges.length === 0) return false;

    this.wasEdited = true;
    for (const change of contentChanges) this.anchor = this.anchor && moved(this.anchor, change);
    return true;
  }

  /** Gives up the place in a file that was closed, since its unsaved edits may have gone with it. */
  forget(document: vscode.TextDocument): void {
    if (document.uri.toString() === this.document) this.anchor = undefined;
  }

  /** Asks for the block as it is now. */
  query(): FollowQuery {
    const byName = { root: this.root, block: this.address };
    if (!this.wasEdited || !this.anchor || !this.document) return byName;

    const { line, character } = this.anchor;
    return { ...byName, textDocument: { uri: this.document }, position: { line, character } };
  }
}
