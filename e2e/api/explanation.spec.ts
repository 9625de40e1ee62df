import { nightlies, steady } from "../support/histories";
import { recording } from "../support/recordings";
import { expect, test } from "../support/test";

test("a real server with fewer slots is explained by its queue, and by the setting that differs", async ({ api }) => {
  const post = async (name: string, slots: number) =>
    (await api.runs(await recording(name), { model: "explained-slots", "profile.parallel": slots }))[0].id;
  const [base, head, again] = [await post("baseline", 4), await post("fewer-slots", 1), await post("unchanged", 4)];
  const explanation = await api.get(`/explanation?base=run:${base}&head=run:${head}`);
  expect(explanation).toMatchObject({
    cause: "queueing",
    summary: expect.stringMatching(/^Requests waited longer: the queue held 2.14 .* parallel went from 4 to 1\.$/),
    split: { parts: [{ phase: "queueing", base: 0 }, { phase: "prefill" }, { phase: "decode" }] },
  });
  expect(explanation.evidence).toContain("The server ran at most 1 at once, against 4.");
  expect((await api.get(`/explanation?base=run:${base}&head=run:${again}`)).cause).toBe("none");
  const paused = await post("pause", 4);
  expect((await api.get(`/explanation?base=run:${base}&head=run:${paused}`)).summary).toContain("stalled 6.18 s into");

  const refusals = [`base=build:1&head=run:${head}`, `base=run:${base}`, `base=run:${base}&head=run:gone`];
  const answers = await Promise.all(refusals.map((query) => api.send("GET", `/explanation?${query}`)));
  expect(answers.map(({ status, body }) => [status, body.detail])).toEqual([
    [422, expect.stringMatching(/base.*run:ID/)],
    [422, expect.stringMatching(/head/)],
    [404, expect.stringContaining("run gone")],
  ]);
});

test("a regression and its release row have their reason, and where in the sweep it shows", async ({ api }) => {
  const model = "explained-sweep";
  const at = (concurrency: number, slower: number) =>
    nightlies(model, steady(14), (night) => {
      const token = night >= 11 ? 20 * slower : 20;
      const metrics = { "ttft.mean": 200, "tpot.mean": token, "e2e.mean": 200 + 100 * token };
      return { concurrency, metrics, image: night >= 11 ? "serve:2" : "serve:1" };
    });
  await api.history([...at(4, 1), ...at(64, 1.2)]);
  const reason = {
    cause: "decode",
    summary:
      "Decode slowed down: a token took 24 ms, against 20 ms (+20.0%). It shows only at concurrency 64. The image went from serve:1 to serve:2.",
  };
  expect((await api.get(`/regressions?model=${model}`)).items).toMatchObject([{ explanation: reason }]);
  const { cases } = await api.get(`/compare?base=build:${model}-10&head=build:${model}-13`);
  expect(cases.filter(({ status }) => status === "regressed")).toMatchObject([{ explanation: reason }]);
});
