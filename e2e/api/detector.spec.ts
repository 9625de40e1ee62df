import { sweepLines } from "../../lib/analysis/regressions/detector/testing/sweeps";
import { nightlies, steady } from "../support/histories";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
const listed = async (model: string, more = "") => (await own.api.get(`/regressions?model=${model}${more}`)).items;
const named = (model: string, lines: object[]) => lines.map((line) => ({ ...line, model }));

test("a small loss across a sweep is confirmed on its third night, in whatever order the runs come", async () => {
  const lines = sweepLines({
    nights: 26,
    cases: 4,
    noise: 0.006,
    speed: (night) => (night >= 15 && night < 21 ? 0.97 : 1),
  });
  await own.api.history(named("by-night", lines.slice(0, 17 * 4)));
  expect(await listed("by-night", "&confirmed=true")).toEqual([]);
  const third = await own.api.history(named("by-night", lines.slice(17 * 4, 18 * 4)));
  expect(await listed("by-night", "&confirmed=true")).toMatchObject([{ build: "b15", state: "open" }]);
  const { onsets } = await own.api.get(`/cases/${third[0].caseId}/history?metric=total_throughput`);
  expect(onsets.at(-1)).toMatchObject({ confirmed: true, firstBad: { build: "b15" } });

  for (const { id } of third) await own.api.write("DELETE", `/runs/${id}`);
  expect(await listed("by-night", "&confirmed=true")).toEqual([]);
  for (const night of [22, 17, 25, 19, 18, 24, 20, 23, 21]) {
    await own.api.history(named("by-night", lines.slice(night * 4, night * 4 + 4)));
    await listed("by-night");
  }
  await own.api.history(named("at-once", lines));
  const told = async (model: string) =>
    (await listed(model)).map(({ build, state, confirmed, size, caseCount }) => ({
      build,
      state,
      confirmed,
      size,
      caseCount,
    }));
  expect(await told("by-night")).toEqual(await told("at-once"));
  expect(await told("at-once")).toContainEqual(
    expect.objectContaining({ build: "b15", state: "recovered", confirmed: true }),
  );
});

test("a fact that explains two modes is named, and judging them apart shows a loss that they hid", async () => {
  const isSlow = (night: number) => night % 3 === 1;
  const levels = steady(25).map((level, night) => level * (isSlow(night) ? 0.93 : 1) * (night === 24 ? 0.96 : 1));
  const [{ caseId }] = await own.api.history(
    nightlies("two-modes", levels, (night) => ({ labels: { node: isSlow(night) ? "n2" : "n1" } })),
  );
  const history = () => own.api.get(`/cases/${caseId}/history`);
  const together = await history();
  expect(together.modes).toMatchObject({
    fact: "label.node",
    judgedApart: false,
    modes: [{ values: ["n2"] }, { values: ["n1"] }],
  });
  expect(together.points.at(-1).status).toBe("steady");

  const rule = { model: "two-modes", hardware: "B200", fact: "label.node" };
  await own.api.write("PUT", "/settings/judged-apart", { ...rule, apart: true });
  const apart = await history();
  expect(apart.sensitivity.inOneRun).toBeLessThan(together.sensitivity.inOneRun / 2);
  expect(await listed("two-modes")).toMatchObject([{ build: "two-modes-24", confirmed: false }]);
  await own.api.write("PUT", "/settings/judged-apart", { ...rule, apart: false });
  expect(await history()).toEqual(together);
});

test("a least change holds for the runs already posted, and can be taken back", async () => {
  const levels = [...steady(12), ...steady(4, 3800)];
  await own.api.history(nightlies("least", levels, (night) => ({ metrics: { output_throughput: levels[night] } })));
  expect(await listed("least")).toMatchObject([{ confirmed: true }]);
  await own.api.write("PUT", "/settings/least-changes/output_throughput", { change: 0.08 });
  expect(await listed("least")).toEqual([]);
  await own.api.write("DELETE", "/settings/least-changes/output_throughput");
  expect(await listed("least")).toMatchObject([{ confirmed: true }]);
  const refused = await own.api.json("PUT", "/settings/least-changes/speed", { change: 0.08 });
  expect([refused.status, refused.body.detail]).toEqual([422, expect.stringContaining("speed must be one of")]);
});
