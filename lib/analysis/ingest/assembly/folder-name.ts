import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";

const CONCURRENCY = /(?:^|[-_])(?:concurrency|conc|con)[-_]?(\d+)(?:$|-|_[a-z])|(?:^|[-_])c(\d+)$/;
const LENGTHS = /(?:^|[-_])isl[-_]?(\d+)[-_]osl[-_]?(\d+)(?:$|[-_])/i;
const RATE = /(?:^|-)request_rate_?(\d+(?:\.\d+)?)(?:$|-)/;
/** AIPerf writes `Qwen/Qwen3-0.6B` as `Qwen_Qwen3-0.6B`. */
const MODEL = /^(?:[A-Za-z][A-Za-z-]*_(?=[^_]*-))?(.+?)(?:_multi)?-openai-(?:chat|completions)\b/;

function fromName(name: string): Fields {
  const concurrency = CONCURRENCY.exec(name);
  const lengths = LENGTHS.exec(name);
  return plausibleFields({
    isl: Number(lengths?.[1]),
    osl: Number(lengths?.[2]),
    concurrency: Number(concurrency?.[1] ?? concurrency?.[2]),
    requestRate: Number(RATE.exec(name)?.[1]),
    model: MODEL.exec(name)?.[1],
  });
}

/** What AIPerf's folder names say. A deeper folder knows better. */
export function fieldsFromFolder(folder: string): Fields {
  return Object.assign({}, ...folder.split("/").map(fromName));
}

export function namesLoadPoint(name: string): boolean {
  const { concurrency, requestRate } = fromName(name);
  return concurrency !== undefined || requestRate !== undefined;
}
