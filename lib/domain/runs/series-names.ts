export const SERIES_NAMES = [
  "waiting",
  "running",
  "kvUse",
  "prefixHitRate",
  "preemptions",
  "acceptLength",
  "gpuPower",
  "gpuUse",
] as const;
export type SeriesName = (typeof SERIES_NAMES)[number];
