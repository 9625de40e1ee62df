import type { Api } from "./api";
import { timedLoad } from "./timed-load";

/** Two loads with records, the second twice as slow and with one very slow request, and a run with percentiles alone. */
export async function postComparedRuns(api: Api, model: string) {
  const post = async (batch: number, latency: (start: number, index: number) => number) =>
    (
      await api.runs(timedLoad({ seconds: 60, latency }), { model, hardware: "B200", "profile.max_batch_size": batch })
    )[0];
  const quick = await post(32, (_start, index) => 1 + (index % 5) / 10);
  const slow = await post(64, (_start, index) => (index === 40 ? 7 : 2 + (index % 5) / 5));
  const [reported] = await api.history([
    {
      model,
      hardware: "B200",
      concurrency: 16,
      profile: { max_batch_size: 128 },
      metrics: { "e2e.p50": 600, "e2e.p99": 900 },
    },
  ]);
  return { quick, slow, reported };
}
