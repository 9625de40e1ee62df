import { caseLabel } from "@/lib/domain/runs/case-label";
import { type SearchResults, searchWords } from "@/lib/domain/search/search";
import { listRunSummaries } from "@/lib/store/runs/list";
import { casesWithWords, namesMatching, startOfLatest } from "@/lib/store/search/search";
import { withinWordDays } from "./word-days";

const MOST_OF_A_KIND = 6;
const RECENT_RUNS = 5000;
const TRIGRAM = 3;

export async function search(text: string): Promise<SearchResults> {
  const words = searchWords(text);
  const [names, cases] = await Promise.all([
    namesMatching(words, MOST_OF_A_KIND),
    casesWithWords(words, MOST_OF_A_KIND),
  ]);
  // Older runs are slow to find by a common or short word, and a build, model or test that matches leads to them.
  const isEnough = cases.length > 0 || names.builds.length > 0 || words.every(({ length }) => length < TRIGRAM);
  const from = isEnough ? await startOfLatest(RECENT_RUNS) : undefined;
  const runs = await listRunSummaries({
    ...(await withinWordDays({ q: text, from })),
    sort: "startedAt",
    order: "desc",
    limit: MOST_OF_A_KIND,
  });
  return {
    ...names,
    cases: cases.map((each) => ({ id: each.id, label: caseLabel(each) })),
    runs: runs.items.map((run) => ({
      id: run.id,
      label: caseLabel(run),
      verdict: run.verdict,
      startedAt: run.startedAt,
    })),
  };
}
