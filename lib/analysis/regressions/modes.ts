/** Histories that flip between two levels because of a recorded fact, such as the node or the driver. */
import { maxBy, sortBy, uniq } from "es-toolkit";
import type { DetectorSettings } from "@/lib/domain/regressions/detector-settings";
import type { JudgedWith } from "@/lib/domain/regressions/judgement";
import type { Modes } from "@/lib/domain/regressions/trends";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import { modelKey } from "@/lib/domain/runs/names";
import type { CaseFields } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { median } from "@/lib/util/statistics";
import { stepsOf } from "./detector/noise";

/** With fewer, a fact that changed once or twice would be taken for the cause of whatever else changed then. */
const LEAST_SWITCHES = 5;

/** A fact with a new value on most nights, such as a job's id, fits any history. */
const LEAST_RUNS_A_VALUE = 3;

/** The modes must lie this many of the usual steps within one apart. */
const LEAST_STEPS_APART = 4;
const LEAST_GAP = 0.005;
const AGREEING_SHARE = 0.9;

export type Facts = Map<string, string>;

export function factsOf(env: SettingsMap, labels: SettingsMap = {}): Facts {
  const prefixed = (prefix: string, map: SettingsMap): [string, string][] =>
    Object.entries(map).map(([key, value]) => [`${prefix}.${key}`, String(value)]);
  return new Map([...prefixed("env", env), ...prefixed("label", labels)]);
}

export function factsJudgedApart({ model, hardware }: CaseFields, { judgedApart }: DetectorSettings): string[] {
  return judgedApart
    .filter((rule) => modelKey(rule.model) === modelKey(model ?? "") && [null, hardware].includes(rule.hardware))
    .map(({ fact }) => fact);
}

export function judgedWithOf(run: CaseFields, facts: Facts, settings: DetectorSettings): JudgedWith | undefined {
  const apart = uniq(factsJudgedApart(run, settings)).sort();
  const mode = apart.flatMap((fact) => (facts.has(fact) ? `${fact} ${facts.get(fact)}` : [])).join(", ");
  const { leastChanges } = settings;
  const judgedWith = { ...(mode && { mode }), ...(Object.keys(leastChanges).length > 0 && { leastChanges }) };
  return Object.keys(judgedWith).length > 0 ? judgedWith : undefined;
}

interface Night {
  facts: Facts;
  value: number;
}

/** It goes by the steps between successive runs, which a lasting shift of both modes does not disturb. */
function modesBy(fact: string, all: Night[]): (Omit<Modes, "judgedApart"> & { clarity: number }) | null {
  const nights = all.flatMap(({ facts, value }) => {
    const name = facts.get(fact);
    return name === undefined || value <= 0 ? [] : [{ name, value, log: Math.log(value) }];
  });
  const byName = [...groupBy(nights, ({ name }) => name)];
  if (byName.length < 2 || byName.length * LEAST_RUNS_A_VALUE > nights.length) return null;
  const levels = sortBy(
    byName.map(([name, own]) => ({ name, level: median(own.map(({ log }) => log)) })),
    ["level"],
  );
  const gaps = stepsOf(levels.map(({ level }) => level));
  const lower = new Set(levels.slice(0, gaps.indexOf(Math.max(...gaps)) + 1).map(({ name }) => name));
  const sides = [true, false].map((isLower) => nights.filter(({ name }) => lower.has(name) === isLower));
  const rises = nights.slice(1).flatMap(({ name, log }, at) => {
    const before = nights[at];
    return before && lower.has(before.name) !== lower.has(name) ? (lower.has(name) ? -1 : 1) * (log - before.log) : [];
  });
  const gap = median(rises);
  const within = median(sides.flatMap((own) => stepsOf(own.map(({ log }) => log))));
  const agreeing = rises.filter((rise) => rise > gap / 2).length;
  const isClear = gap > Math.max(LEAST_GAP, LEAST_STEPS_APART * within) && agreeing >= AGREEING_SHARE * rises.length;
  if (rises.length < LEAST_SWITCHES || !isClear) return null;
  const modes = sides.map((own) => ({
    values: uniq(own.map(({ name }) => name)).sort(),
    runs: own.length,
    median: median(own.map(({ value }) => value)),
  }));
  return { fact, gap: Math.expm1(gap), modes, clarity: agreeing - byName.length / nights.length };
}

/** `nights` are oldest first. Of facts that fit alike, it names the one with the fewest values. */
export function modesIn(nights: Night[]): Omit<Modes, "judgedApart"> | null {
  const facts = uniq(nights.flatMap((night) => [...night.facts.keys()])).sort();
  const best = maxBy(
    facts.flatMap((fact) => modesBy(fact, nights) ?? []),
    ({ clarity }) => clarity,
  );
  return best ? { fact: best.fact, gap: best.gap, modes: best.modes } : null;
}
