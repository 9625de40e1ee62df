import type { Load } from "@/lib/domain/ingest/evidence";
import type { Fields } from "@/lib/domain/runs/fields";
import { numberAt, textAt } from "@/lib/formats/text/json";

type Lengths = Pick<Load, "forcedOutputTokens" | "drawsShorterLengths"> & Pick<Fields, "isl" | "osl" | "variant">;

/** Keys of its result, and one of its arguments, that no other client has. */
const OF_SGLANG = ["server_info", "total_output_tokens_retokenized", "disable_ignore_eos"];

/** vLLM prints its arguments before it copies `--input-len` over `--random-input-len`. A sweep saves flags as typed. */
const setLength = (result: unknown, side: "input" | "output"): number | undefined =>
  numberAt(result, `${side}_len`, `${side}-len`, `random_${side}_len`, `random-${side}-len`);

/**
 * SGLang and early vLLM draw lengths between the ratio times the setting and the setting, so 1 is a fixed length and 0 is
 * any from 1 up. Today's vLLM draws them that far to either side of the setting, so 0 is a fixed length.
 */
function drawsFromRange(result: Record<string, unknown>, ratio: number, isl: number | undefined): boolean {
  if (ratio !== 0) return ratio < 1;
  const measured = (numberAt(result, "total_input_tokens") ?? Number.NaN) / (numberAt(result, "completed") ?? 0);
  return OF_SGLANG.some((key) => key in result) || (isl !== undefined && measured > 0 && measured < isl * 0.75);
}

/** The lengths that a client was set to. Those of other data sets are the data's own. */
export function setLengths(result: Record<string, unknown>): Lengths {
  const random = (textAt(result, "dataset_name") ?? "random").startsWith("random");
  if (!random) return {};
  const [isl, osl] = [setLength(result, "input"), setLength(result, "output")];
  const ratio = numberAt(result, "random_range_ratio", "random-range-ratio");
  const varies = ratio !== undefined && drawsFromRange(result, ratio, isl);
  return {
    isl,
    osl,
    variant: varies ? `range-ratio-${ratio}` : undefined,
    forcedOutputTokens: result.ignore_eos === true && !(varies && ratio < 0.8) ? osl : undefined,
    drawsShorterLengths: ratio === undefined || (varies && ratio < 0.8),
  };
}
