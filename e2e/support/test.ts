import { test as base } from "@playwright/test";
import { type Api, apiOf } from "./api";
import { type Board, startBoard } from "./board";

export { expect } from "@playwright/test";

/** One board for all the tests of a worker. A test keeps to names of its own, and assumes nothing of the rest. */
export const test = base.extend<{ api: Api }, { board: Board }>({
  board: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const board = await startBoard();
      await use(board);
      await board.stop();
    },
    { scope: "worker" },
  ],
  api: ({ board }, use) => use(apiOf(board.url)),
  baseURL: ({ board }, use) => use(board.url),
});

/** A board that only this file's tests touch. */
export function ownBoard(options?: Parameters<typeof startBoard>[0]) {
  const own = {} as { board: Board; api: Api };
  base.describe.configure({ mode: "serial" });
  base.beforeAll(async () => {
    own.board = await startBoard(options);
    own.api = apiOf(own.board.url);
  });
  base.afterAll(() => own.board?.stop());
  return own;
}
