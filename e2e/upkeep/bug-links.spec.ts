/**
 * The first release made the backup. Each run's build is its log's name in logs.ts, and retention has dropped the log
 * of keyErrorInCache.
 */
import fs from "node:fs";
import { apiOf } from "../support/api";
import { newCluster, startBoard } from "../support/board";
import { expect, needsCluster, ownBoard, test } from "../support/test";
import { LOGS } from "./bug-links/logs";

const own = ownBoard();
const BACKUP = fs.readFileSync(new URL("bug-links/backup.tar.gz", import.meta.url));
const OLD_BUGS = {
  typeErrorInSampler: "https://bugs.example/type",
  segfaultInAttention: "https://bugs.example/segfault",
  refusedForLength: "https://bugs.example/refused",
  refusedForAdapter: "https://bugs.example/refused",
  keyErrorInCache: "https://bugs.example/key",
  valueError: null,
};
const FORMER_REFUSED = "a2e286ad28b756bd";

const failureOf = (run) => own.api.get(`/runs/${run.id}/failure`);
const oldRun = async (build: string) => (await own.api.get(`/runs?build=${build}`)).items[0];
const postAgain = async (name: string) => (await own.api.runs({ "server.log": LOGS[name] }, { build: "new" }))[0];

async function expectOldBugs() {
  for (const [build, bug] of Object.entries(OLD_BUGS)) {
    const run = await oldRun(build);
    expect([build, run.verdict, (await failureOf(run)).failure.bug]).toEqual([build, "fail", bug]);
  }
}

test.beforeAll(async () => {
  expect((await own.api.send("POST", "/restore", BACKUP)).body).toMatchObject({ damaged: [] });
});

test("old runs keep their bugs", expectOldBugs);

test("a new run of an old failure has its bug and its earlier runs, with no reparse", async () => {
  for (const [name, bug] of Object.entries(OLD_BUGS))
    expect(await failureOf(await postAgain(name)), name).toMatchObject({
      known: true,
      status: bug ? "known" : "recurring",
      failure: { bug, runsHit: 2, firstBuild: name },
    });
  expect((await own.api.get("/failures")).items).toHaveLength(Object.keys(OLD_BUGS).length);
});

test("a failure that only shared an old signature is new", async () => {
  for (const name of Object.keys(LOGS).filter((each) => !(each in OLD_BUGS)))
    expect(await failureOf(await postAgain(name)), name).toMatchObject({ status: "new", failure: { runsHit: 1 } });
});

test("old runs keep their bugs through a reparse", async () => {
  expect(await own.api.write("POST", "/reparse", {})).toMatchObject({ problems: [], dropped: 1 });
  await expectOldBugs();
});

test("an old signature stands for the failures that it became", async () => {
  const bug = "https://bugs.example/changed";
  await own.api.write("PATCH", `/failures/${FORMER_REFUSED}`, { bug });
  expect((await own.api.get(`/failures?signature=${FORMER_REFUSED}`)).items).toMatchObject([{ bug }, { bug }]);
  expect((await own.api.get(`/runs?signature=${FORMER_REFUSED}`)).items).toHaveLength(4);
  expect(Object.keys(await own.api.get("/settings")).join()).not.toMatch(/signature/i);
});

test("two servers that go through one old board at once agree @long", async () => {
  needsCluster();
  const env = await newCluster();
  const boards = [await startBoard({ env }), await startBoard({ env })];
  try {
    const apis = boards.map(({ url }) => apiOf(url));
    await apis[0].send("POST", "/restore", BACKUP);
    const [one, other] = await Promise.all(apis.map(async (api) => (await api.get("/failures")).items));
    expect(one).toEqual(other);
    expect(one.map(({ firstBuild, bug }) => [firstBuild, bug]).sort()).toEqual(Object.entries(OLD_BUGS).sort());
  } finally {
    await Promise.all(boards.map(({ stop }) => stop()));
  }
});
