import { test as base } from "@playwright/test";
import { HOW_TO_INSTALL, haveServices } from "../../scripts/services.mjs";
import { type Api, apiOf } from "./api";
import { type Backend, type Board, startBoard } from "./board";

export { expect } from "@playwright/test";

/** One board for all the tests of a worker. A test keeps to names of its own, and assumes nothing of the rest. */
export const test = base.extend<{ api: Api }, { backend: Backend; board: Board }>({
  backend: ["embedded", { scope: "worker", option: true }],
  board: [
    async ({ backend }, use) => {
      const board = await startBoard({ backend });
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
  test.beforeAll(async ({ backend }) => {
    own.board = await startBoard({ backend, ...options });
    own.api = apiOf(own.board.url);
  });
  base.afterAll(() => own.board?.stop());
  return own;
}

/** Call it in a file or a test that needs PostgreSQL or S3. CI never skips. */
export function needsCluster() {
  test.skip(!process.env.CI && !haveServices(), HOW_TO_INSTALL);
}
