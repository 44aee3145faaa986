// The fixed markup of the impact view.

import { randomBytes } from "node:crypto";
import * as vscode from "vscode";

/** The page holds none of the user's text: that arrives by message, and is only ever set as text. */
export function impactPage(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString("hex");
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];

  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <link rel="stylesheet" href="${asset("style.css")}">
    <title>Impact</title>
  </head>
  <body>
    <header>
      <div class="row">
        <h1 id="title"></h1>
        <div class="switch" role="group" aria-label="Mode">
          <button data-mode="target" title="plan -target: the block and what it depends on">Target</button>
          <button data-mode="destroy" title="plan -destroy -target: the block and what depends on it">Destroy</button>
          <button data-mode="exclude" title="plan -exclude: all but the block and what depends on it">Exclude</button>
        </div>
      </div>
      <p id="summary" role="status"></p>
      <div class="row" id="command-row">
        <code id="command"></code>
        <button id="copy">Copy</button>
      </div>
      <p class="quiet" id="assumptions"><span id="assumed"></span> <button class="link" id="choose">Change</button></p>
      <ul id="notes"></ul>
    </header>
    <nav class="row">
      <div class="switch" role="group" aria-label="View">
        <button data-view="graph">Graph</button>
        <button data-view="tree">Tree</button>
        <button data-view="list">List</button>
      </div>
      <input id="filter" type="text" placeholder="Filter by address" aria-label="Filter by address">
      <button id="fold-all" hidden></button>
      <div class="switch" id="zoom" role="group" aria-label="Zoom">
        <button id="zoom-out" aria-label="Zoom out" title="Zoom out">&minus;</button>
        <button id="zoom-fit" title="Fit the whole graph">Fit</button>
        <button id="zoom-in" aria-label="Zoom in" title="Zoom in">+</button>
      </div>
    </nav>
    <main id="graph"></main>
    <main id="tree" role="tree" aria-label="What the plan takes"></main>
    <main id="list"></main>
    <footer id="hint"></footer>
    <script nonce="${nonce}" src="${asset("main.js")}"></script>
  </body>
</html>`;
}
