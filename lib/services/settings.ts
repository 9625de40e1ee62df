import { z } from "zod";
import { resolveModel } from "@/lib/analysis/settle-fields";
import type { User } from "@/lib/domain/access";
import type { LogPattern } from "@/lib/domain/evidence";
import { shortText } from "@/lib/domain/fields";
import type { GateRule, NewGateRule } from "@/lib/domain/gate-rule";
import { newId } from "@/lib/domain/ids";
import { modelKey, normaliseHardware, normaliseModel } from "@/lib/domain/names";
import { orNotFound, Problem } from "@/lib/domain/problem";
import { parseOrRefuse } from "@/lib/domain/read-fields";
import type { Alias, HardwareFacts, Settings } from "@/lib/domain/settings";
import { canonicalJson } from "@/lib/domain/text";
import { TRTLLM_PRESET } from "@/lib/domain/trtllm-preset";
import { compilePattern } from "@/lib/formats/server-log/team-patterns";
import { transaction } from "@/lib/store/db";
import { runRecords } from "@/lib/store/runs/read";
import { replaceRuns } from "@/lib/store/runs/write";
import { changeSetting, readSettings } from "@/lib/store/settings";
import { afterRunsChange } from "./history/rejudge";
import { aliasesOf, judgeForWriting } from "./ingest/settle";

export const getSettings = (): Promise<Settings> => readSettings();

export async function canonicalModel(name: string): Promise<string> {
  return resolveModel(name, aliasesOf(await readSettings()));
}

function change<K extends keyof Settings>(
  key: K,
  user: User,
  detail: string,
  edit: (current: Settings[K]) => Settings[K],
): Promise<Settings[K]> {
  return changeSetting(key, edit, { by: user.name, action: "settings.changed", subject: key, detail });
}

/** Judges a model's runs again under today's aliases, which moves them to their right cases. */
async function moveRunsOf(model: string): Promise<number> {
  const aliases = aliasesOf(await readSettings());
  let [moved, afterId] = [0, ""];
  for (;;) {
    const batch = await transaction(async (tx) => {
      const records = await runRecords({ modelKey: modelKey(model), afterId }, tx);
      const all = records.map((before) => ({
        before,
        after: judgeForWriting(before.id, before.draft, { mend: before.mend, aliases, receivedAt: before.receivedAt }),
      }));
      const changed = all.filter(({ before, after }) => before.judged.model !== after.judged.model);
      await replaceRuns(tx, changed);
      return { changed, lastId: records.at(-1)?.id };
    });
    if (!batch.lastId) return moved;
    await afterRunsChange(batch.changed.flatMap(({ before, after }) => [before, after]));
    [moved, afterId] = [moved + batch.changed.length, batch.lastId];
  }
}

/** Applying an alias merges the histories. */
export async function addAlias({ alias, model: typed }: Alias, user: User): Promise<Alias & { moved: number }> {
  const [model, formerly] = [await canonicalModel(typed), await canonicalModel(alias)];
  if (modelKey(model) === modelKey(alias))
    throw new Problem(422, `alias ${alias} and model ${typed} are already one model.`);
  await change("aliases", user, `${alias} is ${model}`, (aliases) => [
    // An alias never points at another, so no chain needs following.
    ...aliases
      .filter((each) => modelKey(each.alias) !== modelKey(alias))
      .map((each) => (modelKey(each.model) === modelKey(alias) ? { ...each, model } : each)),
    { alias: normaliseModel(alias), model },
  ]);
  return { alias: normaliseModel(alias), model, moved: await moveRunsOf(formerly) };
}

export async function removeAlias(alias: string, user: User): Promise<void> {
  const isIt = (each: Alias): boolean => modelKey(each.alias) === modelKey(alias);
  const { model } = orNotFound((await readSettings()).aliases.find(isIt), `alias ${alias}`);
  await change("aliases", user, `${alias} is no longer ${model}`, (aliases) => aliases.filter((each) => !isIt(each)));
  await moveRunsOf(model);
}

const MOST_PATTERNS = 50;
const MOST_RULES = 500;

export async function addLogPattern(
  pattern: LogPattern & { note?: string },
  user: User,
): Promise<Settings["logPatterns"][number]> {
  compilePattern(pattern.pattern);
  const added = { ...pattern, id: newId() };
  await change("logPatterns", user, `Added the ${pattern.action} pattern ${pattern.pattern}`, (patterns) => {
    if (patterns.length >= MOST_PATTERNS)
      throw new Problem(422, `There are already ${MOST_PATTERNS} log patterns, which is the limit. Join some with |.`);
    return [...patterns, added];
  });
  return added;
}

export async function removeFromList(key: "logPatterns" | "gateRules", id: string, user: User): Promise<void> {
  const { id: _id, ...removed } = orNotFound(
    [...(await readSettings())[key]].find((each) => each.id === id),
    `such ${key === "gateRules" ? "rule" : "pattern"}`,
  );
  await change(
    key,
    user,
    `Removed ${JSON.stringify(removed)}`,
    (list) => list.filter((each) => each.id !== id) as typeof list,
  );
}

/** A rule replaces one with the same scope. Runs already posted keep the limits that they were judged by. */
export async function addGateRules(rules: NewGateRule[], user: User): Promise<GateRule[]> {
  const scopeOf = ({ model, hardware, test }: NewGateRule): string =>
    canonicalJson([model && modelKey(model), hardware && normaliseHardware(hardware), test]);
  if (rules.some(({ model: _model, hardware: _hardware, test: _test, ...limits }) => Object.keys(limits).length === 0))
    throw new Problem(422, "A rule needs at least one limit or full size.");
  const added = rules.map((rule) => ({ ...rule, id: newId() }));
  await change("gateRules", user, `Set ${JSON.stringify(rules)}`, (current) => {
    const all = [...current.filter((rule) => !added.some((each) => scopeOf(each) === scopeOf(rule))), ...added];
    if (all.length > MOST_RULES) throw new Problem(422, `That would be over ${MOST_RULES} rules, which is the limit.`);
    return all;
  });
  return added;
}

export function applyPreset(user: User): Promise<GateRule[]> {
  return addGateRules(TRTLLM_PRESET, user);
}

export async function setHardware(
  typed: string,
  facts: Omit<HardwareFacts, "name">,
  user: User,
): Promise<HardwareFacts> {
  const name = normaliseHardware(parseOrRefuse(z.object({ name: shortText }), { name: typed }).name);
  const isIt = (each: HardwareFacts): boolean => each.name === name;
  // It keeps its place in the list, which is what gives it its colour.
  const all = await change("hardware", user, `${name}: ${JSON.stringify(facts)}`, (known) =>
    known.some(isIt)
      ? known.map((each) => (isIt(each) ? { ...each, ...facts } : each))
      : [...known, { ...facts, name }],
  );
  return orNotFound(all.find(isIt), "such hardware");
}

export function setGeneral(general: Settings["general"], user: User): Promise<Settings["general"]> {
  return change("general", user, JSON.stringify(general), () => general);
}
