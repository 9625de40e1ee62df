/** What `vllm bench sweep serve` adds to the client's results. */
import type { Fields } from "@/lib/domain/runs/fields";
import { flattenSettings, plausibleFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, parseObject, textAt } from "@/lib/formats/text/json";
import { baseName } from "@/lib/util/paths";
import { clip, isRecord } from "@/lib/util/text";

const OF_THE_CLIENT =
  /^_|^(?:random|dataset|sharegpt|sonnet|custom|hf|prefix_repetition|ramp_up)[_-]|^(?:num[_-]prompts|max[_-]concurrency|request[_-]rate|burstiness|(?:in|out)put[_-]len|ignore[_-]eos|temperature|top[_-][pk]|seed)$/;

export const isWarmup = (result: unknown): boolean => (numberAt(result, "run_number") ?? 0) < 0;

function asServingSettings(settings: Record<string, unknown>): Fields {
  return Object.keys(settings).length > 0 ? plausibleFields({ profile: flattenSettings(settings) }) : {};
}

/** The sweep appends the run's number, and after it the server's settings and then the client's. */
export function sweptSettings(result: Record<string, unknown>): Fields {
  const entries = Object.entries(result);
  const appended = entries.findIndex(([key]) => key === "run_number");
  return appended < 0
    ? {}
    : asServingSettings(Object.fromEntries(entries.slice(appended + 1).filter(([key]) => !OF_THE_CLIENT.test(key))));
}

export const sweepFailure: DocumentFormat = {
  name: "benchmark-serving-failure",
  detect: ({ head }) => hasKeys(head, "error_type", "serve_overrides"),
  async read(source) {
    const failure = parseObject(await source.text());
    const cause = `${textAt(failure, "error_type")}: ${clip(textAt(failure, "error") ?? "", 300)}`;
    if (isWarmup(failure)) return { warnings: [`The warm-up failed with ${cause}.`] };
    const label = baseName(source.path).replace(/[.-]failure\.json$/, "");
    const fields = isRecord(failure.serve_overrides) ? asServingSettings(failure.serve_overrides) : {};
    return { lostLoads: [{ label, reason: `vLLM's sweep says that ${label} failed with ${cause}`, fields }] };
  },
};
