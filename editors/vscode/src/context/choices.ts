// What the user has picked in this window's workspace. It is theirs alone, so it stays out of the settings files.

import * as vscode from "vscode";

/** What one root module is evaluated with. */
export interface RootChoice {
  workspace?: string;
  varFiles?: string[];
}

/** The picks, in the form of the server's settings. Paths are absolute. */
export interface Picked {
  root?: string;
  roots: Record<string, RootChoice>;
}

const KEY = "picked";

/** The picks, kept across restarts. */
export class Choices implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires after each pick. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly memory: vscode.Memento) {}

  /** All that is picked. */
  get picked(): Picked {
    return this.memory.get<Picked>(KEY, { roots: {} });
  }

  /** Picks the root module to answer for where several call a module. */
  pickRoot(root: string): Promise<void> {
    return this.store({ ...this.picked, root });
  }

  /** Changes part of what a root module is evaluated with. */
  pickFor(root: string, choice: RootChoice): Promise<void> {
    const { roots } = this.picked;
    return this.store({ ...this.picked, roots: { ...roots, [root]: { ...roots[root], ...choice } } });
  }

  /** Goes back to what the settings say. */
  forget(): Promise<void> {
    return this.store({ roots: {} });
  }

  dispose(): void {
    this.changed.dispose();
  }

  private async store(picked: Picked): Promise<void> {
    await this.memory.update(KEY, picked);
    this.changed.fire();
  }
}
