import { uniq } from "es-toolkit";
import { explain } from "@/lib/analysis/explanation/explain";
import { hasSides, isOwnBuild, nodeOf, SAME_BUILD_MS } from "@/lib/analysis/explanation/sweep";
import { firstBadBuildOf } from "@/lib/analysis/regressions/metric-regressions";
import type {
  ExplainedRun,
  Explanation,
  ExplanationQuery,
  Reason,
  SweepRun,
} from "@/lib/domain/explanation/explanation";
import { isOfSpeed } from "@/lib/domain/explanation/words";
import type { TriageItem } from "@/lib/domain/regressions/trends";
import { parseRef } from "@/lib/domain/release/comparison";
import { modelKey } from "@/lib/domain/runs/names";
import { getSettings } from "@/lib/services/settings/settings";
import { explainedRuns, sweepRuns } from "@/lib/store/explanation/runs";
import { groupBy, isPresent } from "@/lib/util/collections";
import { orNotFound } from "@/lib/util/problem";

const modelOf = ({ model }: SweepRun): string => (model === null ? "" : modelKey(model));

/** What was run beside these pairs, in one query. The answer gives those of a run's model. */
async function sweepsOf(pairs: Record<"base" | "head", ExplainedRun>[]): Promise<(run: ExplainedRun) => SweepRun[]> {
  const sides = pairs.filter(hasSides).flatMap(({ base, head }) => [
    { run: base, byBuild: isOwnBuild(base, head), modelKey: modelOf(head) },
    { run: head, byBuild: isOwnBuild(head, base), modelKey: modelOf(head) },
  ]);
  const builds = sides.flatMap(({ run: { build, startedAt }, byBuild, modelKey }) => {
    const at = Date.parse(startedAt);
    const [from, to] = [new Date(at - SAME_BUILD_MS), new Date(at + SAME_BUILD_MS)];
    return byBuild && build !== null ? { build, modelKey, from, to } : [];
  });
  const found = await sweepRuns({
    uploadIds: uniq(sides.flatMap(({ run, byBuild }) => (byBuild ? [] : run.uploadId))),
    builds,
    withLabels: sides.some(({ run }) => nodeOf({ ...run, env: {} }) !== null),
  });
  const byModel = groupBy(found, modelOf);
  return (run) => byModel.get(modelOf(run)) ?? [];
}

export async function getExplanation(asked: ExplanationQuery): Promise<Explanation> {
  const [baseId, headId] = [parseRef(asked.base).name, parseRef(asked.head).name];
  const runs = await explainedRuns([baseId, headId]);
  const [base, head] = [orNotFound(runs.get(baseId), `run ${baseId}`), orNotFound(runs.get(headId), `run ${headId}`)];
  const [sweepOf, { general }] = [await sweepsOf([{ base, head }]), await getSettings()];
  const range = { lastGood: base, firstBad: head, recoveredIn: null, confirmedIn: null };
  const { commitRange } = firstBadBuildOf(range, general.repositoryUrl);
  return { ...explain({ base, head }, asked.regressed?.split(","), sweepOf(head)), commitRange };
}

export interface RegressedPair {
  /** A run's id. */
  base: string;
  head: string;
  /** The metrics that were found to have regressed. */
  regressed?: string[];
}

/** The reason for each pair, in order. Null where a run is gone, or only a score regressed. */
export async function explainPairs(pairs: RegressedPair[]): Promise<(Reason | null)[]> {
  const wanted = pairs.map((pair) => (isOfSpeed(pair.regressed) ? pair : null));
  const runs = await explainedRuns(uniq(wanted.flatMap((pair) => (pair ? [pair.base, pair.head] : []))));
  if (runs.size === 0) return pairs.map(() => null);
  const found = wanted.map((pair) => {
    const [base, head] = [pair && runs.get(pair.base), pair && runs.get(pair.head)];
    return pair && base && head ? { base, head, regressed: pair.regressed } : null;
  });
  const sweepOf = await sweepsOf(found.filter(isPresent));
  return found.map((pair) => {
    if (!pair) return null;
    const { base, head, regressed } = pair;
    const { cause, summary } = explain({ base, head }, regressed, sweepOf(head));
    return { cause, summary, base: base.id, head: head.id };
  });
}

/** Gives each regression the reason of its worst case. */
export async function withExplanations(items: TriageItem[]): Promise<TriageItem[]> {
  const reasons = await explainPairs(
    items.map(({ cases: [worst] }) => ({
      base: worst?.lastGood?.runId ?? "",
      head: worst?.firstBad.runId ?? "",
      regressed: worst?.metrics.map(({ metric }) => metric),
    })),
  );
  return items.map((item, at) => ({ ...item, explanation: reasons[at] ?? null }));
}
