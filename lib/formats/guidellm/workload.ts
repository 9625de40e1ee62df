import { sumBy } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { asNumber, listAt, numberAt, parseLine, textAt, valueAt } from "@/lib/formats/text/json";
import { isRecord } from "@/lib/util/text";

/** A data set's settings: an object, its JSON, `prompt_tokens=256,output_tokens=128`, or a list of one of these. */
function settingsOf(data: unknown): unknown {
  if (Array.isArray(data)) return data.length === 1 ? settingsOf(data[0]) : undefined;
  if (typeof data !== "string") return data;
  const json = parseLine(data);
  if (isRecord(json)) return json;
  // Python prints a list of data sets, or of dictionaries, in a notation of its own.
  const pairs = [...data.slice(0, 4000).matchAll(/\b(\w+)['"]?\s*[=:]\s*(\d+)/g)].map(([, key, value]) => [key, value]);
  const settings = Object.fromEntries(pairs);
  return Object.keys(settings).length === pairs.length ? settings : undefined;
}

function prefixLength(settings: unknown): number {
  const buckets = listAt(settings, "prefix_buckets");
  const weight = (bucket: unknown): number => numberAt(bucket, "bucket_weight") ?? 100;
  const total = sumBy(buckets, (bucket) => weight(bucket) * (numberAt(bucket, "prefix_tokens") ?? 0));
  return Math.round(total / sumBy(buckets, weight)) || (numberAt(settings, "prefix_tokens") ?? 0);
}

/** The configured lengths. A prefix is part of the input, and a conversation's input grows with each turn. */
export function lengthsOf(data: unknown): Fields {
  const settings = settingsOf(data);
  const prompt = numberAt(settings, "prompt_tokens");
  const grows = (numberAt(settings, "turns") ?? 1) > 1;
  return plausibleFields({
    isl: prompt === undefined || grows ? undefined : prompt + prefixLength(settings),
    osl: numberAt(settings, "output_tokens"),
  });
}

/** A sweep works out its rates from what it measured, to sixteen digits. */
const shortened = (rate: number): number => Number(rate < 1 ? rate.toPrecision(3) : rate.toFixed(3));

/** What a strategy holds fixed. Beside a rate, `max_concurrency` is only a ceiling. */
export function loadOf(strategy: unknown, profile: unknown): Fields {
  const [type, rate] = [textAt(strategy, "type_"), numberAt(strategy, "rate")];
  if (type === "synchronous") return { concurrency: 1 };
  if (type === "concurrent") return plausibleFields({ concurrency: numberAt(strategy, "streams") });
  if (type === "throughput") {
    // Where none was set, the strategy may hold the size of the tool's own pool.
    const isSet = valueAt(profile, "max_concurrency") !== null;
    return plausibleFields({ concurrency: isSet ? asNumber(valueAt(strategy, "max_concurrency")) : undefined });
  }
  const isSwept = textAt(profile, "kind", "type_") === "sweep";
  return plausibleFields({
    requestRate: rate && isSwept ? shortened(rate) : rate,
    variant: type === "constant" ? undefined : type,
  });
}
