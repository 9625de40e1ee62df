import type { List } from "@/lib/domain/api/queries";
import type { Workload } from "@/lib/domain/performance/performance";
import type { Run } from "@/lib/domain/runs/run";
import { MOST_MATCHES_SOUGHT } from "@/lib/domain/search/most-matches";
import { callForJson } from "./http";
import { LAST_BUILD, RELEASES, TEAM } from "./organisation";

export const COMPARISON = "Release: two builds of 1,000 cases";

/** The API requests that the pages make, with the pages' own limits. */
export async function pageReads(url: string): Promise<Record<string, string>> {
  const model = `${TEAM}-dense`;
  const [failed] = (await callForJson<List<Run>>(`${url}/api/v1/runs?model=${model}&verdict=fail&limit=1`)).items;
  const [isl, osl] = (await callForJson<Workload>(`${url}/api/v1/frontier?model=${model}`)).lengths?.split("/") ?? [];
  const sought = `run-rows?usual=true&countUpTo=${MOST_MATCHES_SOUGHT}&q=`;
  return {
    "Every page: the board": "board",
    "Every page: filter menus": "facets",
    "Every page: search": `search?q=${TEAM}-moe`,
    "Every page: search, old build": "search?q=nightly-3",
    "Overview: latest builds": "overview",
    "Overview: open regressions": "regressions?state=open&limit=3&cases=1",
    "Overview: stopped cases": "silent-cases?limit=2",
    "Overview: curve": "performance?linesPerHardware=1&view=curve",
    "Overview: accuracy": "accuracy?models=1",
    "Runs: all": "run-rows?usual=true",
    "Runs: a model on a hardware": `run-rows?usual=true&model=${model}&hardware=B200`,
    "Runs: their filter menus": `facets?model=${model}&hardware=B200`,
    "Runs: an old build's menus": "facets?build=nightly-3",
    "Runs: a build's failures": `run-rows?usual=true&build=${LAST_BUILD}&verdict=fail`,
    "Runs: by throughput": "run-rows?usual=true&sort=output_throughput",
    "Runs: a rare word": `${sought}${failed?.id}`,
    "Runs: a word of old runs": `${sought}nightly-3`,
    "Runs: that word's menus": "facets?q=nightly-3",
    "Runs: two letters that none has": `${sought}zq`,
    "Run: the run": `runs/${failed?.id}`,
    "Run: its failure": `runs/${failed?.id}/failure`,
    "Case: 200 nights": `cases/${failed?.caseId}/history`,
    "Trends: cases": "trends?limit=18",
    "Trends: regressions": "regressions?limit=18&cases=1",
    Performance: `performance?model=${model}&tokens=output`,
    Accuracy: "accuracy",
    "Hardware: frontier": `frontier?model=${model}`,
    "Hardware: coverage": `grid?model=${model}&oneModel=true`,
    "Hardware: capacity": `capacity?model=${model}&isl=${isl}&osl=${osl}&requestRate=100&max.ttft.p99=2000`,
    "Failures: signatures": "failures?limit=20",
    "Failures: on one hardware": "failures?limit=20&hardware=B200",
    "Failures: flaky cases": "flaky-cases",
    "Release: builds": "builds?limit=500",
    "Release: waivers": "waivers",
    [COMPARISON]: `review?base=build:${RELEASES[0]}&head=build:${RELEASES[1]}`,
  };
}
