/** Law 5: two tests, serving settings, workloads or deployments stay apart, or the answer says that they were joined. */
import fc from "fast-check";
import { expect, test } from "../support/test";
import { cases, postAll, sample, teamOf } from "./boards";

const DIFFERENCES = {
  test: { test: "perf/test_serve.py::test_other" },
  settings: { profile: { max_batch_size: 8 } },
  lengths: { isl: 8192 },
  rate: { requestRate: 4 },
  topology: { topology: "tp4-pp2" },
  framework: { framework: "sglang" },
  gpus: { gpus: 4 },
};
const NIGHTS = 6;

const boards = fc.record({ of: cases, repeats: fc.integer({ min: 2, max: 4 }), speed: fc.constantFrom(0.5, 1, 2) });

for (const [kind, [name, difference]] of Object.entries(DIFFERENCES).entries())
  test(`runs that differ in ${name} neither hide a drop in one another, nor raise one`, async ({ api }) => {
    for (const [at, { of, repeats, speed }] of sample(boards, 3).entries()) {
      const team = teamOf(30 + kind * 3 + at);
      const run = (night, hour, level, more = {}) =>
        team.run(0, of, night, "fine", {
          profile: { max_batch_size: 64 },
          startedAt: team.timeOf(night, hour),
          metrics: { output_throughput: level + hour },
          ...more,
        });
      const night = (number, drop = 1) => [
        ...Array.from({ length: repeats }, (_, hour) => run(number, hour, 1000)),
        run(number, 5, 1000 * speed * drop, difference),
      ];
      const verdictOf = async (head) =>
        (await api.get(`/compare?base=build:${team.build(0)}&head=build:${team.build(head)}`)).verdict;
      const regressions = async () => (await api.get(`/regressions?model=${team.model(0)}`)).counts;
      const board = JSON.stringify({ repeats, speed });

      await postAll(api, Array.from({ length: NIGHTS }, (_, number) => night(number)).flat());
      expect(await verdictOf(NIGHTS - 1), board).toBe("pass");
      expect(await regressions(), board).toEqual({ open: 0, accepted: 0, dismissed: 0, recovered: 0 });
      const [group] = (await api.get(`/run-groups?model=${team.model(0)}&by=model&measures=output_throughput`)).items;
      expect(group.configurations, "a median says how many it joins").toBe(2);

      await postAll(api, night(NIGHTS, 0.7));
      expect(await verdictOf(NIGHTS), board).toBe("fail");
      expect((await regressions()).open, board).toBe(1);

      await postAll(api, night(NIGHTS + 1, 0.7).slice(0, -1));
      expect(await verdictOf(NIGHTS + 1), board).toBe("incomplete");
      expect((await regressions()).open, "the other's runs do not close it").toBe(1);
    }
  });
