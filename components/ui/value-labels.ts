import { VERDICT_LABELS } from "@/lib/domain/runs/verdict-labels";
import { capitalised } from "@/lib/util/text";

export const kindLabel = (kind: string): string => (kind === "perf" ? "Performance" : capitalised(kind));

const VERDICT_WORDS: Partial<Record<string, string>> = VERDICT_LABELS;

/** A field's value, or several with commas, as people read it. */
export function valueLabel(name: string, value: string): string {
  if (name !== "kind" && name !== "verdict") return value;
  const labelOf = (each: string): string => (name === "kind" ? kindLabel(each) : (VERDICT_WORDS[each] ?? each));
  return value.split(",").map(labelOf).join(" or ");
}
