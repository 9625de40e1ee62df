/** Law 3: a run that is excluded, shortened, a trial, in a study or on another branch changes nothing about the rest. */
import { pick } from "es-toolkit";
import fc from "fast-check";
import { expect, ownBoard, test } from "../support/test";
import { NIGHTS, postAll, postStrays, sample, strays, teamOf, teams } from "./boards";

const own = ownBoard();

async function answers(number: number, ids: string[]) {
  const { get } = own.api;
  const { build, model } = teamOf(number);
  const compared = await Promise.all(
    [4, 7, NIGHTS - 1].map((night) => get(`/compare?base=build:${build(2)}&head=build:${build(night)}`)),
  );
  const runs = (await get(`/runs?q=team${number}-&limit=500`)).items.filter(({ id }) => ids.includes(id));
  return {
    overview: await get("/overview"),
    failures: await get("/failures"),
    flaky: await get("/flaky-cases"),
    regressions: await get("/regressions?limit=500"),
    stopped: (await get("/silent-cases")).items
      .filter((each) => !each.case.model.startsWith(`team${number}-`))
      .map((each) => each.case.id),
    judgements: runs.map((run) => pick(run, ["id", "verdict", "judgements", "cutDown"])),
    medians: (await get("/run-groups?by=model&measures=output_throughput,score&limit=500")).items.map((each) =>
      pick(each, ["group", "measured", "medians"]),
    ),
    releases: compared.map(({ verdict, cases }) => ({
      verdict,
      // A case that only a smoke run stands for blocks either way, as missing or as incomparable.
      cases: cases
        .filter(({ cutDown, status }) => !cutDown && status !== "missing")
        .map((each) => pick(each, ["key", "status", "metrics"])),
    })),
    scores: (await get("/accuracy")).models
      .flatMap(({ model, panels }) => panels.map(({ latest }) => [model, latest?.id]))
      .sort(),
    frontier: (await get(`/frontier?model=${model(0)}&asOf=2030-01-01`)).curves,
  };
}

for (const [number, [team, added]] of sample(fc.tuple(teams, strays), 6).entries())
  test(`board ${number} is as it was after runs that do not count`, async () => {
    const ids = (await postAll(own.api, teamOf(number).runsOf(team))).map(({ id }) => id);
    const before = await answers(number, ids);
    expect(before.judgements).toHaveLength(ids.length);
    await postStrays(own.api, number, team, added);
    expect(await answers(number, ids)).toEqual(before);
  });
