import { nightlies, nightly, steady } from "../support/histories";
import { compare } from "../support/release";
import { expect, test } from "../support/test";

const listed = async (api, model: string) => (await api.get(`/regressions?model=${model}`)).items;

/** Ten steady nights, a gap for late runs, and a slow night 12. */
async function dropped(api, model: string, slowNights = 1) {
  const slow = steady(slowNights).map((_level, at) => nightly(model, 12 + at, 3600));
  const runs = await api.history([...nightlies(model, steady(10)), ...slow]);
  const [{ id }] = await listed(api, model);
  return { runs, path: (part = "") => `/regressions/${id}${part}?model=${model}` };
}

test("an owner, a bug and comments leave it open, are audited, and follow it when its first bad run moves", async ({
  api,
}) => {
  const { runs, path } = await dropped(api, "owned", 3);
  const given = { owner: "kernels", bug: "https://bugs.example/9" };
  expect(await api.write("PATCH", path(), given)).toMatchObject({ state: "open", acceptance: null, ...given });
  await api.write("POST", path("/comments"), { text: "Bisecting" });
  for (const body of [{}, { owner: " " }, { bug: "javascript:1" }])
    expect((await api.json("PATCH", path(), body)).status).toBe(422);
  const audited = (await api.get("/audit?subject=owned-12")).items.map(({ action }) => action);
  expect(audited).toEqual(["regression.commented", "regression.linked", "regression.assigned"]);

  const noted = { ...given, notes: [{ kind: "owner" }, { kind: "bug" }, { text: "Bisecting", by: "admin" }] };
  const [late] = await api.history([nightly("owned", 11, 3600)]);
  await api.write("POST", "/reparse", { runId: late.id });
  expect(await listed(api, "owned")).toMatchObject([{ build: "owned-11", ...noted }]);
  for (const { id } of [late, runs[10]]) await api.write("PUT", `/runs/${id}/exclusion`, { reason: "A faulty node" });
  expect(await listed(api, "owned")).toMatchObject([{ build: "owned-13", ...noted }]);

  await api.history([nightly("owned", 15, 2000)]);
  const [deeper] = (await listed(api, "owned")).filter(({ build }) => build === "owned-15");
  expect(deeper).toMatchObject({ owner: null, notes: [] });
  const [{ id }] = (await listed(api, "owned")).filter(({ owner }) => owner);
  expect(await api.write("PATCH", `/regressions/${id}`, { owner: null })).toMatchObject({
    owner: null,
    bug: given.bug,
  });
});

test("a dismissal can be undone, greens no release, and does not cover the next regression", async ({ api }) => {
  const { path } = await dropped(api, "noisy");
  const dismissal = { by: "admin", reason: "A hot node", lapsed: null };
  const dismiss = () => api.json("PUT", path("/dismissal"), { reason: dismissal.reason });
  expect((await dismiss()).body).toMatchObject({ state: "dismissed", dismissal });
  expect((await dismiss()).status).toBe(409);
  expect((await api.get("/trends?model=noisy")).open).toBe(0);
  expect(await compare(api, "build:noisy-9", "build:noisy-12")).toMatchObject({
    verdict: "fail",
    cases: [{ explanation: { cause: expect.any(String) } }],
  });
  await api.write("DELETE", path("/dismissal"));
  expect(await listed(api, "noisy")).toMatchObject([{ state: "open", dismissal: null }]);
  await dismiss();
  await api.history([nightly("noisy", 11, 3600)]);
  expect(await listed(api, "noisy")).toMatchObject([{ state: "dismissed", build: "noisy-11" }]);
  await api.history([4000, 4000, 4000, 4000, 3600].map((level, at) => nightly("noisy", 13 + at, level)));
  expect(await listed(api, "noisy")).toMatchObject([
    { state: "open", build: "noisy-17", dismissal: null },
    { state: "recovered", dismissal },
  ]);
});

test("a dismissal lapses when the loss repeats or lasts", async ({ api }) => {
  for (const [model, slowNights, later, lapsed] of [
    ["repeats", 1, 1, "repeated"],
    ["lasts", 6, 3, "lasted"],
  ] as const) {
    await api.write("PUT", (await dropped(api, `lapse-${model}`, slowNights)).path("/dismissal"), {});
    await api.history(steady(later).map((_level, at) => nightly(`lapse-${model}`, 12 + slowNights + at, 3600)));
    expect(await listed(api, `lapse-${model}`)).toMatchObject([{ state: "open", dismissal: { lapsed } }]);
  }
});

test("a dismissal does not cover a larger loss that a late run shows", async ({ api }) => {
  await api.write("PUT", (await dropped(api, "grows")).path("/dismissal"), {});
  await api.history([nightly("grows", 11, 2000)]);
  expect(await listed(api, "grows")).toMatchObject([{ state: "open", dismissal: { lapsed: "grew" } }]);
});
