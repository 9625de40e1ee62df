export interface Parallelism {
  tp: number;
  pp?: number | null;
  cp?: number | null;
  ep?: number | null;
  attentionDp?: boolean;
}

/** One worker's layout, such as `tp4-ep4-dp`. */
export function topologyOf({ tp, pp, cp, ep, attentionDp }: Parallelism): string {
  const extras = Object.entries({ pp, cp, ep }).flatMap(([name, size]) => ((size ?? 1) > 1 ? [`${name}${size}`] : []));
  return [`tp${tp}`, ...extras, ...(attentionDp ? ["dp"] : [])].join("-");
}

/** From whichever sizes are known. Unless they tell how many GPUs there are, it is in a form that `gpusOf` refuses. */
export function topologyOfSizes({ tp, pp, dp, ep }: Partial<Parallelism & { dp: number }>): string | undefined {
  if (tp && (dp ?? 1) === 1 && (ep ?? 1) <= tp) return topologyOf({ tp, pp, ep });
  if (!tp && !ep && !dp) return undefined;
  const sizes = Object.entries({ dp, ep, tp, pp }).filter(([name, size]) => (size ?? 0) > (name === "tp" ? 0 : 1));
  return sizes.map(([name, size]) => `${name}${size}`).join("-") || undefined;
}

const WORKERS = /(ctx|gen)(\d+)x/g;

export function workerCounts(topology: string | null): { context: number; generation: number } | null {
  const counts = new Map([...(topology ?? "").matchAll(WORKERS)].map(([, role, count]) => [role, Number(count)]));
  const [context, generation] = [counts.get("ctx"), counts.get("gen")];
  return context && generation ? { context, generation } : null;
}

/** GPUs over all workers, prefill included. Null for a topology in any other notation. */
export function gpusOf(topology: string | null): number | null {
  const groups = (topology ?? "").split(/-(?=gen\d+x)/);
  let total = 0;
  for (const group of groups) {
    const parts = /^(?:(?:ctx|gen)(\d+)x)?tp(\d+)((?:-(?:(?:pp|cp|ep)\d+|dp))*)$/.exec(group);
    if (!parts) return null;
    const depth = [...(parts[3] ?? "").matchAll(/[pc]p(\d+)/g)].reduce(
      (product, [, size]) => product * Number(size),
      1,
    );
    total += Number(parts[1] ?? 1) * Number(parts[2]) * depth;
  }
  return total > 0 && total < 2 ** 31 ? total : null;
}
