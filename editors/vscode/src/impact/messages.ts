// What the panel and its page say to each other.

import type { Answer, Mode } from "../protocol";

/** A new answer to show, or why there is none. */
export type ToPage =
  { type: "answer"; answer: Answer; rootName: string } | { type: "problem"; subject: string; message: string };

/** Places go by address, so the page can open nothing but what the answer holds. */
export type FromPage =
  | { type: "ready" }
  | { type: "mode"; mode: Mode }
  | { type: "copy"; command: string }
  | { type: "chooseContext" }
  | { type: "openBlock"; address: string }
  | { type: "openReference"; address: string; index: number };
