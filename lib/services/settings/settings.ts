import { aliasesOf, resolveModel } from "@/lib/analysis/ingest/settle-fields";
import type { User } from "@/lib/domain/access/tokens";
import type { LogPattern } from "@/lib/domain/ingest/evidence";
import type { BranchSettings } from "@/lib/domain/runs/branches";
import { modelKey, normaliseModel } from "@/lib/domain/runs/names";
import type { Alias, Settings } from "@/lib/domain/settings/settings";
import { compilePattern } from "@/lib/formats/server-log/team-patterns";
import { applyAliases } from "@/lib/services/ingest/change-runs";
import { applyBranchRoles } from "@/lib/store/runs/write";
import { changeSetting, readAliases, readSettings } from "@/lib/store/settings/settings";
import { newId } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";

export async function getSettings(): Promise<Settings> {
  const { gateRuleRevision: _revision, ...settings } = await readSettings();
  return settings;
}

export async function canonicalModel(name: string): Promise<string> {
  return resolveModel(name, aliasesOf(await readAliases()));
}

async function change<K extends keyof Settings>(
  key: K,
  user: User,
  detail: string,
  edit: (current: Settings[K]) => Settings[K],
): Promise<Settings[K]> {
  return (await changeSetting(key, user.name, (current) => ({ value: edit(current), detail }))).value;
}

/** Resolves to how many runs are now of another model. */
async function deriveRunsOf(models: string[], user: User): Promise<number> {
  let moved = 0;
  // Runs that joined their test's last case go second, to follow the runs that name it.
  for (const namesCase of [true, false])
    for (const key of new Set(models.map(modelKey))) {
      let afterId: string | undefined = "";
      while (afterId !== undefined) {
        const { replacements } = await applyAliases({ modelKey: key, namesCase, afterId }, user);
        moved += replacements.filter(({ before, after }) => before.judged.model !== after.judged.model).length;
        afterId = replacements.at(-1)?.before.id;
      }
    }
  return moved;
}

/** Applying an alias merges the histories. A gate rule for either name then fits the runs of both. */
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
  return { alias: normaliseModel(alias), model, moved: await deriveRunsOf([model, formerly], user) };
}

export async function removeAlias(alias: string, user: User): Promise<void> {
  const isIt = (each: Alias): boolean => modelKey(each.alias) === modelKey(alias);
  const { model } = orNotFound((await readAliases()).find(isIt), `alias ${alias}`);
  await change("aliases", user, `${alias} is no longer ${model}`, (aliases) => aliases.filter((each) => !isIt(each)));
  await deriveRunsOf([model], user);
}

const MOST_PATTERNS = 50;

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

export async function removeLogPattern(id: string, user: User): Promise<void> {
  await changeSetting("logPatterns", user.name, (patterns) => {
    const { id: _id, ...removed } = orNotFound(
      patterns.find((each) => each.id === id),
      "such pattern",
    );
    return { value: patterns.filter((each) => each.id !== id), detail: `Removed ${JSON.stringify(removed)}` };
  });
}

export function setGeneral(general: Settings["general"], user: User): Promise<Settings["general"]> {
  return change("general", user, JSON.stringify(general), () => general);
}

export function setCosts(costs: Settings["costs"], user: User): Promise<Settings["costs"]> {
  return change("costs", user, JSON.stringify(costs), () => costs);
}

/** It changes which runs are references, so the histories of the branches that it moves are judged again. */
export async function setBranches(value: BranchSettings, user: User): Promise<BranchSettings> {
  await changeSetting("branches", user.name, () => ({ value, detail: JSON.stringify(value) }), applyBranchRoles);
  return value;
}
