import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import { apiOf } from "../support/api";
import { type Board, scratchFolder, startBoard } from "../support/board";
import { expectNothingLost, expectRetryLater, pairOf, stagedIn, startLoad } from "../support/faults";

const FULL = /disk is full/;

function leaveFree(filler: string, bytes: number) {
  fs.appendFileSync(filler, "");
  const { bavail, bsize } = fs.statfsSync(filler);
  try {
    fs.appendFileSync(filler, Buffer.alloc(bavail * bsize - bytes));
  } catch (error) {
    if (error.code !== "ENOSPC") throw error;
  }
}

test("a full disk is a 507, loses nothing, and needs no restart once there is room", async () => {
  const disk = scratchFolder();
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=144m", "tmpfs", disk]).status === 0;
  if (!mounted) fs.rmdirSync(disk);
  test.skip(!mounted, "It mounts a small file system, which needs root on Linux.");
  const [data, filler] = [path.join(disk, "data"), path.join(disk, "filler")];
  let [board, load]: [Board?, ReturnType<typeof startLoad>?] = [];
  try {
    fs.cpSync(process.env.STRESSBOARD_TEST_TEMPLATE, data, { recursive: true });
    board = await startBoard({ data });
    const api = apiOf(board.url);

    await test.step("it fills during an upload", async () => {
      leaveFree(filler, 70 << 20);
      expectRetryLater(await api.post({ ...pairOf("too-large"), "core.bin": Buffer.alloc(80 << 20, 1) }), 507, FULL);
    });

    await test.step("it fills under load", async () => {
      load = startLoad(() => api);
      await load.untilAcknowledged(3);
      leaveFree(filler, 0);
      expectRetryLater(await api.post(pairOf("too-late")), 507, FULL);
      await expect.poll(() => stagedIn(board)).toEqual([]);
    });

    await test.step("the database itself cannot write", async () => {
      leaveFree(filler, 0);
      const tests = Array.from({ length: 500 }, () => `t.py::test_${randomBytes(200).toString("hex")}`);
      expectRetryLater(await api.send("PUT", "/plans/large", tests.join("\n")), 507, FULL);
    });

    fs.rmSync(filler);
    await load.untilAcknowledged(3);
    await load.stop();
    for (const { status, headers } of load.refusals)
      expect([[503, 507].includes(status), headers.has("retry-after")], String(status)).toEqual([true, true]);
    await expectNothingLost(api, load);
    for (const build of ["too-large", "too-late"]) expect((await api.get(`/runs?build=${build}`)).items).toEqual([]);
    expect(stagedIn(board)).toEqual([]);
  } finally {
    await load?.stop();
    await board?.stop();
    spawnSync("umount", [disk]);
    fs.rmdirSync(disk);
  }
});
