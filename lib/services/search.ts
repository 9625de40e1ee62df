import { caseLabel } from "@/lib/domain/case-label";
import { type SearchResults, searchWords } from "@/lib/domain/search";
import { listBriefRuns } from "@/lib/store/runs/list";
import { casesMatching, namesMatching } from "@/lib/store/search";
import { summariseChanges } from "./history/summarise";

const MOST_OF_A_KIND = 6;

export async function search(text: string): Promise<SearchResults> {
  const words = searchWords(text);
  await summariseChanges();
  const [names, cases, runs] = await Promise.all([
    namesMatching(words, MOST_OF_A_KIND),
    casesMatching(words, MOST_OF_A_KIND),
    listBriefRuns({ q: text, sort: "startedAt", order: "desc", limit: MOST_OF_A_KIND }),
  ]);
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
