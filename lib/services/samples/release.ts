import { uniq } from "es-toolkit";
import type { Pair } from "@/lib/analysis/release/pair";
import { LEVEL } from "@/lib/analysis/samples/changes";
import type { SampleEvidence } from "@/lib/analysis/samples/release";
import type { ReleaseRun } from "@/lib/domain/release/baselines";
import { runsWithSamples } from "@/lib/store/samples/samples";
import { sampleFilesOf, samplesByRun } from "./marks";

const scoredIds = (runs: ReleaseRun[]): string[] => runs.filter(({ scores }) => scores.length > 0).map(({ id }) => id);

/** For cases that are judged each by itself. */
export async function samplesAmong(runs: ReleaseRun[]): Promise<SampleEvidence> {
  return { byRun: await samplesByRun(await runsWithSamples(scoredIds(runs))), level: LEVEL };
}

/**
 * Gives its samples to each pair that has some on both sides. `all` are the comparison's pairs before any filter, since
 * they share one level, and a filter must not change a case's status.
 */
export async function withSamples(pairs: Pair[], all: () => Pair[]): Promise<Pair[]> {
  const scoredIn = (some: Pair[]): string[] => scoredIds(some.flatMap(({ base, head }) => [...base, ...head]));
  if (scoredIn(pairs).length === 0) return pairs;
  const whole = all();
  const sampled = new Map((await runsWithSamples(scoredIn(whole))).map((run) => [run.id, run]));
  const sampledOf = (runs: Pair["base"]) => runs.flatMap(({ id }) => sampled.get(id) ?? []);
  const isSampled = ({ base, head }: Pair): boolean => sampledOf(base).length > 0 && sampledOf(head).length > 0;
  // The points of a sweep share one evaluation, which is one test.
  const evaluations = uniq(whole.filter(isSampled).map(({ head }) => sampledOf(head).flatMap(sampleFilesOf).join()));
  const byRun = await samplesByRun(pairs.filter(isSampled).flatMap(({ base, head }) => sampledOf([...base, ...head])));
  const samples = { byRun, level: LEVEL / Math.max(1, evaluations.length) };
  return pairs.map((pair) => (isSampled(pair) ? { ...pair, samples } : pair));
}
