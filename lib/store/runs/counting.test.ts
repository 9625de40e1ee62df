import { PGlite } from "@electric-sql/pglite";
import { afterAll, expect, test } from "vitest";
import { BRANCH_ROLES } from "@/lib/domain/runs/branches";
import { countsFor, PURPOSE_NAMES } from "@/lib/domain/runs/counting";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { query, tableOf } from "@/lib/store/query";
import { counted } from "./counting";

const VALUES = {
  excluded: [null, "bad node"],
  experiment: [null, "revert"],
  study: [null, "tuning"],
  bisect: [null, "nightly-48"],
  cutDown: [null, "10 requests"],
  verdict: VERDICTS,
  branchRole: BRANCH_ROLES,
};
const everyStanding = Object.entries(VALUES)
  .reduce((runs, [name, values]) => runs.flatMap((run) => values.map((value) => ({ ...run, [name]: value }))), [{}])
  .map((run, id) => ({ ...run, id }));

const database = await PGlite.create();
afterAll(() => database.close());

async function idsWhere(condition) {
  const types = { id: "int", ...Object.fromEntries(Object.keys(VALUES).map((name) => [name, "text"])) };
  const { sql, parameters } = query
    .selectFrom(tableOf(everyStanding, types).as("Run"))
    .select("id")
    .where(condition)
    .orderBy("id")
    .compile();
  const serializers = { 3802: String };
  return (await database.query(sql, [...parameters], { serializers })).rows.map(({ id }) => id);
}

test.each(PURPOSE_NAMES)("SQL and TypeScript count the same runs for %s", async (purpose) => {
  const ids = (fits) => everyStanding.filter(fits).map(({ id }) => id);
  const expected = ids((run) => countsFor(purpose, run));
  expect(expected.length).toBeGreaterThan(0);
  expect(expected.length).toBeLessThan(everyStanding.length);
  expect(await idsWhere(counted(purpose))).toEqual(expected);
  expect(await idsWhere(counted(purpose, { anyBranch: true }))).toEqual(
    ids((run) => countsFor(purpose, { ...run, branchRole: "main" })),
  );
});
