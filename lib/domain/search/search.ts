import { z } from "zod";
import { queryText } from "@/lib/domain/api/queries";
import { modelKey } from "@/lib/domain/runs/names";
import { verdictSchema } from "@/lib/domain/runs/run";

export const searchQuerySchema = z.object({
  q: queryText.default("").describe("Words that a match must all contain. Without any, the latest of each kind"),
});

const named = z.array(z.object({ name: z.string() }));
const labelled = z.object({ id: z.string(), label: z.string() });

export const searchResultsSchema = z.object({
  builds: named,
  models: named,
  tests: named,
  studies: named,
  cases: z.array(labelled),
  runs: z.array(labelled.extend({ verdict: verdictSchema, startedAt: z.string() })),
});
export type SearchResults = z.infer<typeof searchResultsSchema>;

const MOST_WORDS = 10;

export function searchWords(text: string | undefined): string[] {
  return text?.toLowerCase().split(/\s+/).filter(Boolean).slice(0, MOST_WORDS) ?? [];
}

/** What else a word with a slash may name: `8192/1024` is lengths, and `deepseek-ai/DeepSeek-R1` a model. */
export function meaningOf(word: string): { isl: number; osl: number } | { modelKey: string } | null {
  const [, isl, osl] = /^(\d{1,9})\/(\d{1,9})$/.exec(word) ?? [];
  if (isl && osl) return { isl: Number(isl), osl: Number(osl) };
  return word.includes("/") ? { modelKey: modelKey(word) } : null;
}
