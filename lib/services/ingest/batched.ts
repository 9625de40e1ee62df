import { setTimeout as sleep } from "node:timers/promises";

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** A batch that waits for a lock holds up the next one for no longer than this. */
const LONGEST_TURN_MS = 250;

/**
 * Gathers the items that arrive while `work` is busy, and gives them to it as one batch. An item that comes alone does
 * not wait. If a batch fails, each item is tried by itself, so `work` must be safe to repeat.
 */
export function batched<Item, Result>(work: (items: Item[]) => Promise<Result[]>): (item: Item) => Promise<Result> {
  const waiting: Waiting<Item, Result>[] = [];
  let busy = false;

  async function settle(batch: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await work(batch.map(({ item }) => item));
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      if (batch.length === 1) batch[0]?.reject(error);
      else await Promise.all(batch.map((each) => settle([each])));
    }
  }

  async function drain(): Promise<void> {
    busy = true;
    while (waiting.length > 0) await Promise.race([settle(waiting.splice(0)), sleep(LONGEST_TURN_MS)]);
    busy = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!busy) void drain();
    });
}
