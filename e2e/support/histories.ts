const DAY_MS = 86_400_000;

export const dayOf = (night: number) => new Date(Date.UTC(2026, 0, 1) + night * DAY_MS).toISOString();

/** One night's run of a synthetic case. `level` is its throughput, before a small wobble. */
export function nightly(model: string, night: number, level: number, more: object = {}) {
  const throughput = level * (1 + 0.002 * Math.sin(night * 2.1));
  return {
    model,
    hardware: "B200",
    gpus: 8,
    isl: 1024,
    osl: 1024,
    concurrency: 64,
    build: `${model}-${night}`,
    startedAt: dayOf(night),
    metrics: { output_throughput: throughput, "tpot.p50": 64_000 / throughput },
    ...more,
  };
}

export function nightlies(model: string, levels: number[], more: (night: number) => object = () => ({})) {
  return levels.map((level, night) => nightly(model, night, level, more(night)));
}

export const steady = (nights: number, level = 4000) => Array.from({ length: nights }, () => level);
