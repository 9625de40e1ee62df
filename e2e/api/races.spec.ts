import { range } from "es-toolkit";
import { HEALTHY_LOG } from "../support/faults";
import { nightlies, nightly, steady } from "../support/histories";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard();
test.describe.configure({ retries: 0 });

/** Each gets runs of one case that no other write of the round has, and a name that is its own. */
const WRITES = {
  post: (_runs, name) => own.api.post({ "run.json": JSON.stringify(nightly("raced", 3, 3000, { build: name })) }),
  edit: ([id], name) => own.api.json("PATCH", `/runs/${id}`, { labels: { edited: name } }),
  move: ([id]) => own.api.json("PATCH", `/runs/${id}`, { hardware: "H200" }),
  "edit of many": (ids, name) => own.api.json("PATCH", "/runs", { ids: ids.toReversed(), fields: { build: name } }),
  "late file": ([id], name) => own.api.post({ [`${name}/server.log`]: HEALTHY_LOG }, {}, `/runs/${id}/artifacts`),
  exclusion: ([id]) => own.api.json("PUT", `/runs/${id}/exclusion`, { reason: "A bad node" }),
  deletion: ([id]) => own.api.send("DELETE", `/runs/${id}`),
  alias: (_runs, name) => own.api.json("POST", "/settings/aliases", { alias: name, model: "raced" }),
  branches: (_runs, name) => own.api.json("PUT", "/settings/branches", { main: ["main", name], release: [] }),
  "least change": () => own.api.json("PUT", "/settings/least-changes/ttft", { change: 0.1 }),
  reparse: () => own.api.json("POST", "/reparse", {}),
  baseline: (_runs, name) => own.api.json("POST", "/baselines", { name, build: "raced-0" }),
  read: () => own.api.send("GET", "/regressions"),
};

test("every kind of write races every other on runs of one case, and each is stored", async () => {
  const entrants = [...Object.keys(WRITES), ...Object.keys(WRITES)];
  await own.api.history(nightlies("raced", steady(1)));
  for (const round of range(2)) {
    const nights = range(2 * entrants.length).map((at) => nightly("raced", 1 + at, 4000, { commit: `round${round}` }));
    const ids = (await own.api.history(nights)).map(({ id }) => id);
    const plans = entrants.map((kind, at) => ({ kind, name: `w${round}-${at}`, ids: [ids[at], ids.at(-1 - at)] }));
    const order = round % 2 ? plans.toReversed() : plans;
    const answers = await Promise.all(
      order.map(async (plan) => ({ ...plan, ...(await WRITES[plan.kind](plan.ids, plan.name)) })),
    );
    expect(answers.filter(({ status }) => status >= 300).map(({ kind, body }) => [kind, body.detail])).toEqual([]);
    for (const { kind, name, ids } of plans) {
      const { status, body: run } = await own.api.send("GET", `/runs/${ids[0]}`);
      expect(
        {
          status,
          edited: run.labels?.edited === name,
          moved: run.hardware === "H200",
          built: run.build === name,
          excluded: Boolean(run.excluded),
        },
        kind,
      ).toEqual({
        status: kind === "deletion" ? 404 : 200,
        edited: kind === "edit",
        moved: kind === "move",
        built: kind === "edit of many",
        excluded: kind === "exclusion",
      });
      if (kind === "late file") expect(run.artifacts.map((each) => each.name)).toContain(`${name}/server.log`);
    }
  }
});
