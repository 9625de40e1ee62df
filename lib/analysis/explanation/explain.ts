/** Why the head is slower than the base. Each rule gives its evidence, and the first that accounts for it is the cause. */
import { maxBy } from "es-toolkit";
import { TOPICS, type Topic } from "@/lib/domain/explanation/causes";
import type { Claim, Explanation, SweepRun } from "@/lib/domain/explanation/explanation";
import { ratioInWords } from "@/lib/domain/explanation/words";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { isPresent } from "@/lib/util/collections";
import { formatPercent } from "@/lib/util/display";
import { type Change, changeInWords, changesIn, leadingChange, limitOf, mainChanges } from "./changes";
import { differenceInWords, differencesOf, mainDifferences } from "./differences";
import { cacheIsOff, kvPressure, prefixCache, speculation } from "./mechanisms";
import { type Answer, type Finding, LEAST_NOISE, type Pair, pairOf, type Sides } from "./pair";
import { phaseClaims, steadyInWords } from "./phase-claims";
import { cappedBatch, slowerPhase } from "./phases";
import { phasesOf, splitOf } from "./split";
import { stall } from "./stall";
import { sweepNotes } from "./sweep";
import { unrecorded } from "./unrecorded";
import { errors, workload } from "./workload";

const about = (topic: Topic, texts: string[]): Claim[] => texts.map((text) => ({ topic, text }));

/** A larger batch takes time out of the queue and puts it into decoding. If requests end no later, nothing is lost. */
function isTrade(pair: Pair, changes: Change[]): boolean {
  const worse = changes.filter(({ isWorse }) => isWorse);
  const startsSooner = changes.some(({ family, ratio }) => family === "ttft" && ratio < 0.9);
  const endsNoLater = changes.some(({ family }) => family === "e2e");
  return (
    worse.length > 0 &&
    pair.regressed.length === 0 &&
    startsSooner &&
    endsNoLater &&
    worse.every(({ family }) => family === "tpot")
  );
}

/** These gates say that the numbers are of a load that broke. A limit or a score does not. */
const BREAKS = ["outcome", "logs", "accounting", "liveness"];
const broke = ({ verdict, gates }: Sides["head"]): boolean =>
  verdict === "invalid" || gates.some(({ name, status }) => BREAKS.includes(name) && status === "fail");

function nothingWorse(pair: Pair, changes: Change[]): string {
  if (isTrade(pair, changes))
    return "Requests took no longer in all: their first token came sooner, and the later ones more slowly.";
  const main = mainChanges(changes);
  const better = main.find(({ key, worsening }) => 1 / worsening > limitOf(key, pair));
  const nearest = maxBy(main, ({ worsening }) => worsening);
  if (!nearest || nearest.worsening < 1 + LEAST_NOISE / 2)
    return `No latency or throughput got worse.${better ? ` ${changeInWords(better)}` : ""}`;
  const chance = formatPercent(Number((limitOf(nearest.key, pair) - 1).toPrecision(2)));
  return `Nothing got worse beyond chance. ${metricInfo(nearest.key).label} moved the most (${ratioInWords(nearest.ratio)}), and two such runs may differ in it by ${chance}.`;
}

/** Where no rule accounts for anything. Numbers that are missing, or of a load that broke, prove no `none`. */
function withoutReason(pair: Pair, changes: Change[], lead: Change | undefined, regressed: string[]): Answer {
  const { base, head } = pair;
  if (lead) return { cause: "unknown", text: `${changeInWords(lead)} The files do not say why.` };
  if (broke(head) && !broke(base)) {
    const text = `The head ${head.verdict === "fail" ? "failed" : "is invalid"}, though no latency or throughput shows it: ${head.summary.replace(/\.$/, "")}.`;
    return { cause: "unknown", text };
  }
  if (changes.length === 0) return { cause: "unknown", text: "The two runs have no latency or throughput in common." };
  if (regressed.length > 0)
    return {
      cause: "unknown",
      text: "The loss shows over several runs. Between these two alone, it is too small to explain.",
    };
  return { cause: "none", text: nothingWorse(pair, changes) };
}

/** `regressed` are metrics that are known to be worse. `sweep` may hold any runs: those beside these two are picked. */
export function explain(
  sides: Sides,
  regressed: string[] = [],
  sweep: SweepRun[] = [],
): Omit<Explanation, "commitRange"> {
  const pair = pairOf(sides, regressed);
  const changes = changesIn(pair);
  const worse = isTrade(pair, changes) ? [] : changes.filter(({ isWorse }) => isWorse);
  const [lead, phases] = [leadingChange(worse), phasesOf(pair)];
  const [cache, kv] = [prefixCache(pair, phases), kvPressure(pair, phases, worse.length > 0)];
  // A full KV cache evicts prefixes, and prefixes that are not shared fill it. Only a cache that is off has no hits.
  const cacheLeads = cacheIsOff(pair);
  const findings: Finding[] = [
    workload(pair, worse),
    stall(pair, worse.length > 0),
    errors(pair),
    speculation(pair, phases),
    ...(cacheLeads ? [cache] : []),
    kv,
    { claims: [], reason: cappedBatch(pair, phases) },
    ...(cacheLeads ? [] : [cache]),
    { claims: phaseClaims(pair, phases), reason: slowerPhase(pair, phases, worse) },
  ];
  const { cause, text } =
    findings.map(({ reason }) => reason).find(isPresent) ?? withoutReason(pair, changes, lead, regressed);
  const notes = lead && cause !== "workload" ? sweepNotes(pair, lead, sweep) : [];
  const differences = differencesOf(pair);
  const claims = [
    ...about("change", mainChanges(changes).map(changeInWords)),
    ...findings.flatMap((finding) => finding.claims),
    ...about(
      "sweep",
      notes.map((note) => note.text),
    ),
    ...about("differences", differences.map(differenceInWords)),
    ...about("unrecorded", changes.length > 0 ? unrecorded(pair, phases, cause) : []),
  ].sort((a, b) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic));
  const only = notes.map((note) => note.only).filter(isPresent);
  const summary = [
    text,
    ["queueing", "prefill", "decode"].includes(cause) && steadyInWords(pair, phases, cause),
    only.length > 0 && `It shows only ${only.join(", and only ")}.`,
    ...(cause === "none" ? [] : mainDifferences(differences)),
  ];
  return {
    cause,
    summary: summary.filter(Boolean).join(" "),
    base: pair.base.id,
    head: pair.head.id,
    evidence: claims.length > 0 ? claims.map((claim) => claim.text) : [text],
    claims,
    split: phases && splitOf(phases),
    differences,
  };
}
