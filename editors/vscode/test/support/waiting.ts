import { setTimeout as sleep } from "node:timers/promises";

/** Only a failure waits this long, so it allows for a very busy machine. */
export const PATIENCE_MS = 90_000;

/** How long one attempt inside `eventually` waits before the whole step is tried again. */
export const ATTEMPT = { timeout: 4000 };

/** Repeats `attempt` until it stops throwing. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
