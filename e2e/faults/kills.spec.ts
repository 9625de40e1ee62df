import { randomInt } from "node:crypto";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import { apiOf } from "../support/api";
import { type Board, startBoard, usedFolder } from "../support/board";
import { expectNothingLost, expectRetryLater, halfPost, stagedIn, startLoad } from "../support/faults";
import { nightlies, steady } from "../support/histories";
import { rounds } from "../support/rounds";

/** Twenty take minutes, so CI makes one round of each kind. */
const KILLS = rounds(20);

/** The board notes both of its processes in its data folder. */
function databasePid({ folder, child }: Board) {
  const pids = fs.readdirSync(folder).flatMap((name) => /^held-by-\w+-(\d+)-/.exec(name)?.[1] ?? []);
  expect(pids).toHaveLength(2);
  return pids.map(Number).find((pid) => pid !== child.pid);
}

test(`${KILLS} kill -9s under load lose nothing that was acknowledged, and leave no half of a post`, async () => {
  test.setTimeout(900_000);
  const data = usedFolder();
  let board = await startBoard({ data });
  const load = startLoad(() => apiOf(board.url));
  try {
    await halfPost(board, "never-finished");
    for (let kill = 0; kill < KILLS; kill++) {
      await load.untilAcknowledged(3);
      await sleep(randomInt(100));
      // In turn: the server, whose database closes by itself; both at once; and the database, which is started again.
      const victim = ["server", "database", "both", "database", "database"][kill % 5];
      if (victim !== "server") process.kill(databasePid(board), "SIGKILL");
      if (victim === "database") continue;
      board.child.kill("SIGKILL");
      await board.exited;
      board = await startBoard({ data });
    }
    await load.untilAcknowledged(3);
    await load.stop();
    expect(load.refusals.length).toBeGreaterThan(0);
    for (const refusal of load.refusals) expectRetryLater(refusal, 503, /database cannot be reached/);
    await expectNothingLost(apiOf(board.url), load);
    expect((await apiOf(board.url).get("/runs?build=never-finished")).items).toEqual([]);
    expect(stagedIn(board)).toEqual([]);
    // The files of the posts whose commits failed are swept.
    const { checked } = await apiOf(board.url).write("POST", "/verify", {});
    const onDisk = () =>
      fs.readdirSync(`${data}/artifacts`, { recursive: true, encoding: "utf8" }).filter((name) => name.length > 64);
    await expect.poll(() => onDisk().length).toBe(checked);
  } finally {
    await load.stop();
    await board.stop();
    fs.rmSync(data, { recursive: true });
  }
});

test("a large import that is killed midway is whole when the board is back @long", async () => {
  const data = usedFolder();
  let board = await startBoard({ data });
  const count = async () => (await apiOf(board.url).get("/run-rows?limit=1")).total;
  const posting = apiOf(board.url)
    .history(nightlies("imported", steady(600)))
    .catch(() => "cut off");
  await expect.poll(count, { intervals: [20] }).toBeGreaterThan(0);
  board.child.kill("SIGKILL");
  expect(await posting).toBe("cut off");
  board = await startBoard({ data });
  const total = await count();
  await board.stop();
  fs.rmSync(data, { recursive: true });
  expect(total).toBe(600);
});
