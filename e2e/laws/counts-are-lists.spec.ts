/** Law 4: a count is the length of the list that it opens. */
import { sum, sumBy } from "es-toolkit";
import fc from "fast-check";
import { expect, ownBoard, test } from "../support/test";
import { postAll, postStrays, query, sample, strays, teamOf, teams } from "./boards";

const own = ownBoard();

/** Page by page, so that no list passes by being cut. */
async function whole(route: string, params = {}) {
  const items = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await own.api.get(`${route}?${query({ ...params, limit: 40, cursor })}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}
const lengthOf = async (filter) => (await whole("/run-rows", filter)).length;

async function expectOverview() {
  const { latest, unresolved, attention, earlier } = await own.api.get("/overview");
  expect(latest.length).toBeGreaterThan(0);
  for (const { filter, counts, regressed } of latest) {
    for (const [verdict, count] of Object.entries(counts)) expect(await lengthOf({ ...filter, verdict })).toBe(count);
    expect(await lengthOf({ ...filter, regressed: true })).toBe(regressed);
  }
  expect(attention).toHaveLength(sumBy(latest, ({ counts }) => counts.fail + counts.invalid));
  const listed = (await whole("/run-rows", { unresolved: true })).map(({ id }) => id);
  expect(listed).toHaveLength(unresolved);
  expect([...attention, ...earlier].map(({ id }) => id)).toEqual(expect.arrayContaining(listed));
}

async function expectFailures(filters) {
  for (const filter of filters) {
    for (const failure of await whole("/failures", filter))
      expect(await lengthOf(failure.filter), query(filter)).toBe(failure.runsHit);
    for (const {
      case: { id },
      build,
      branch,
      passed,
      failed,
    } of await whole("/flaky-cases", filter))
      expect(await lengthOf({ caseId: id, build, branch, verdict: "pass,fail", countsFor: "tally" })).toBe(
        passed + failed,
      );
  }
}

for (const [number, [team, added]] of sample(fc.tuple(teams, strays), 4).entries())
  test(`every count of board ${number} opens as many runs`, async () => {
    const { runsOf, model, timeOf, build } = teamOf(number);
    await postAll(own.api, runsOf(team));
    await postStrays(own.api, number, team, added);
    await expectOverview();
    await expectFailures([
      {},
      { model: model(0) },
      { hardware: "B200" },
      { from: timeOf(6) },
      { branch: "pull/0" },
      { build: build(5) },
    ]);

    const { total } = await own.api.get("/run-rows");
    expect(await lengthOf({})).toBe(total);
    for (const by of ["hardware,verdict", "branch,experiment", "score,streaming"]) {
      const groups = await whole("/run-groups", { by });
      for (const { filter, runs } of groups) expect(await lengthOf(filter), query(filter)).toBe(runs);
      expect(sumBy(groups, ({ runs }) => runs)).toBe(total);
    }

    const { counts } = await own.api.get("/regressions?limit=1");
    for (const [state, count] of Object.entries(counts)) {
      const items = await whole("/regressions", { state });
      expect(items).toHaveLength(count);
      for (const { cases, caseCount } of items) expect(cases).toHaveLength(caseCount);
    }
    for (const route of ["/trends", "/silent-cases"])
      expect(await whole(route)).toHaveLength((await own.api.get(route)).total);

    const comparison = await own.api.get(`/compare?base=build:${build(2)}&head=build:${build(8)}`);
    expect(sum(Object.values(comparison.counts))).toBe(comparison.cases.length);
    for (const [status, count] of Object.entries(comparison.counts)) {
      const review = await own.api.get(`/review?base=build:${build(2)}&head=build:${build(8)}&status=${status}`);
      expect(review.cases.total).toBe(count);
    }
  });
