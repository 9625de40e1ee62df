/** Each change has the runs that it bears on judged again. */

import { omit } from "es-toolkit";
import type { User } from "@/lib/domain/access/tokens";
import type { DetectorSettings, JudgedApart } from "@/lib/domain/regressions/detector-settings";
import { HEADLINE_KEYS } from "@/lib/domain/regressions/headline-metrics";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { modelKey } from "@/lib/domain/runs/names";
import { markStale } from "@/lib/store/runs/write";
import { changeSetting } from "@/lib/store/settings/settings";
import { formatPercent } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { canonicalModel } from "./settings";

const MOST_JUDGED_APART = 200;

const JUDGED = [...new Set(HEADLINE_KEYS.flatMap((key) => [metricInfo(key).family, key]))];

/** Null goes back to the floor that is learned from the data. */
export async function setLeastChange(metric: string, change: number | null, user: User): Promise<DetectorSettings> {
  if (!JUDGED.includes(metric)) throw new Problem(422, `metric ${metric} must be one of ${JUDGED.join(", ")}.`);
  const detail = `The least change in ${metric} is ${change === null ? "learned" : formatPercent(change)}`;
  const edit = (current: DetectorSettings) => {
    const others = omit(current.leastChanges, [metric]);
    return { value: { ...current, leastChanges: change === null ? others : { ...others, [metric]: change } }, detail };
  };
  return (await changeSetting("detector", user.name, edit, (tx) => markStale(tx))).value;
}

export async function setJudgedApart(given: JudgedApart, isApart: boolean, user: User): Promise<DetectorSettings> {
  const rule = { ...given, model: await canonicalModel(given.model) };
  const { model, hardware, fact } = rule;
  const isIt = (each: JudgedApart): boolean =>
    [given.model, model].some((name) => modelKey(name) === modelKey(each.model)) &&
    each.hardware === hardware &&
    each.fact === fact;
  const detail = `${model}${hardware ? ` on ${hardware}` : ""} is ${isApart ? "" : "no longer "}judged apart by ${fact}`;
  const edit = (current: DetectorSettings) => {
    const others = current.judgedApart.filter((each) => !isIt(each));
    if (isApart && others.length >= MOST_JUDGED_APART)
      throw new Problem(422, `${MOST_JUDGED_APART} facts are judged apart already, which is the limit.`);
    return { value: { ...current, judgedApart: isApart ? [...others, rule] : others }, detail };
  };
  return (await changeSetting("detector", user.name, edit, (tx) => markStale(tx, [modelKey(model)]))).value;
}
