import fs from "node:fs";
import path from "node:path";
import { apiOf } from "../support/api";
import { resultOf } from "../support/command";
import { answersAt } from "../support/everything";
import { expect } from "../support/test";

export const FIXTURES = path.join(import.meta.dirname, "fixtures");
export const versions = fs.readdirSync(FIXTURES).sort();

export const expectedOf = (version: string) =>
  JSON.parse(fs.readFileSync(`${FIXTURES}/${version}/expected.json`, "utf8"));

const ACCEPTED = "/regressions?model=kept&state=accepted";

/** An explanation is worded as it is asked for, and the first release gave a regression an id for each of its states. */
function lastingPartOf(answers) {
  const lasting = JSON.parse(JSON.stringify(answers));
  for (const point of Object.values(lasting).flatMap((answer) => answer.points ?? [])) delete point.explanation;
  for (const regression of lasting[ACCEPTED]?.items ?? []) delete regression.id;
  return lasting;
}

/** A later version may add to an answer. It may not lose or change any of it. This posts one more run. */
export async function expectWhole(url: string, version: string) {
  const [api, { answers, liveToken, revokedToken }] = [apiOf(url), expectedOf(version)];
  expect(await answersAt(url, Object.keys(answers))).toMatchObject(lastingPartOf(answers));
  for (const { id, summary } of answers[ACCEPTED]?.items ?? [])
    expect((await api.get(`/regressions?id=${id}`)).items, "an old id finds it").toMatchObject([{ summary }]);
  const ofModel = await api.get("/run-rows?model=kept");
  expect(ofModel.total).toBeGreaterThan(0);
  expect(await api.get("/run-rows?model=kept&q=kept"), "its words are found").toEqual(ofModel);
  expect(await api.write("POST", "/verify", {})).toMatchObject({ damaged: [], dropped: 1 });
  const files = { "run.json": JSON.stringify(resultOf("kept", 350, { startedAt: "2026-03-21T02:00:00Z" })) };
  expect((await apiOf(url, revokedToken).post(files)).status).toBe(401);
  const [run] = await apiOf(url, liveToken).runs(files);
  expect(run.regressions, "a new run is held against the old history").toHaveLength(1);
  expect(await api.write("POST", "/reparse", {})).toMatchObject({ problems: [], dropped: 1 });
}
