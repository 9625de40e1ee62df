import { NIGHTS, type Night, type Post } from "./post";
import { CLUSTERS, disaggregatedStressPost, marathonPost, singleServerStressPost } from "./stress-tests";
import { MUSE, QWEN, sweepPost } from "./sweeps";

const LAST = NIGHTS - 1;
const SWEEP = [4, 16, 64, 256];

/** Muse slows down with a new image, and the team accepts that. */
export const ACCEPTED_NIGHT = 36;
const between = (night: Night, first: number, last: number): boolean => night.index >= first && night.index <= last;

function sweeps(night: Night): Post[] {
  const qwen = { model: QWEN, concurrencies: SWEEP, gsm8k: 0.935 };
  return [
    // One night's score falls under its threshold.
    sweepPost(night, { ...qwen, hardware: "GB300", gsm8k: night.index === 44 ? 0.868 : qwen.gsm8k }),
    // The open regression: the newest image is slower under load.
    sweepPost(night, {
      ...qwen,
      hardware: "B200",
      slowdown: (concurrency) => (night.index >= 57 && concurrency >= 64 ? 1.09 : 1),
      scraped: night.index >= 50,
    }),
    // For two nights the batch is too small, and requests queue under load.
    sweepPost(night, {
      ...qwen,
      hardware: "H200",
      maxBatchSize: between(night, 20, 21) ? 32 : undefined,
      scraped: between(night, 19, 22),
    }),
    sweepPost(night, {
      model: MUSE,
      hardware: "GB300",
      concurrencies: [1, 32, 256],
      slowdown: () => (night.index >= ACCEPTED_NIGHT ? 1.05 : 1),
    }),
    // This one stops reporting.
    ...(between(night, 38, 50)
      ? [sweepPost(night, { model: QWEN, hardware: "H200", isl: 1024, concurrencies: [128] })]
      : []),
  ];
}

/** Stress tests take hours, so they run every fourth night. On the last, one cluster crashes and the other hangs. */
function stressTests(night: Night): Post[] {
  if (night.index === 49) return [disaggregatedStressPost(night, CLUSTERS.qwen, { only: 8 })];
  if (night.index % 4 !== LAST % 4) return [];
  const last = night.index === LAST;
  return [
    singleServerStressPost(night, "GB300"),
    disaggregatedStressPost(night, CLUSTERS.qwen, last ? { fate: "hang" } : { records: night.index === LAST - 4 }),
    // The crash was seen once before, on a build whose retry then passed.
    ...(night.index === 47
      ? [disaggregatedStressPost(night, CLUSTERS.gptOss, { fate: "crash", hour: 0.5, records: false })]
      : []),
    disaggregatedStressPost(night, CLUSTERS.gptOss, last ? { fate: "crash" } : { records: night.index === LAST - 4 }),
    marathonPost(night),
  ];
}

/** The older history is thinner, so that the demo is ready within a minute. */
export function postsOf(night: Night): Post[] {
  const recent = night.index >= ACCEPTED_NIGHT - 1;
  const swept = recent || night.index % 4 === 3 || [0, 20, 21, 22].includes(night.index);
  return [...(swept ? sweeps(night) : []), ...(night.index >= 43 || night.index % 8 === 3 ? stressTests(night) : [])];
}
