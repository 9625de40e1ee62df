/** What a page needs before it changes many runs: all those that match a filter, and what they have in each field. */
import { z } from "zod";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { EDITED_SCALARS, postedEntries } from "@/lib/domain/runs/edits";
import { caseShape, provenanceShape } from "@/lib/domain/runs/fields";
import type { RunFilter } from "@/lib/domain/runs/filters";
import { type EditableField, type EditGroup, MOST_SELECTED } from "@/lib/domain/runs/selection";
import { withinWordDays } from "@/lib/services/search/word-days";
import { idsMatching } from "@/lib/store/runs/list";
import { fieldsOfRuns } from "@/lib/store/runs/read";
import { formatCount } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { capitalised, compareNaturally } from "@/lib/util/text";

/** All of them or a refusal, never the first so many. */
export async function selectRuns(filter: RunFilter): Promise<string[]> {
  const ids = await idsMatching(await withinWordDays(filter), MOST_SELECTED + 1);
  if (ids.length <= MOST_SELECTED) return ids;
  throw new Problem(
    422,
    `Over ${formatCount(MOST_SELECTED)} runs match, which is more than can be changed at once. Narrow the filter, such as by date.`,
  );
}

type Described = Omit<EditableField, "value" | "varies">;

function scalarField(key: string, schema: z.ZodType): Described {
  const choices = schema instanceof z.ZodEnum ? schema.options.map(String) : null;
  return {
    key,
    label: dimensionOf(key)?.label ?? capitalised(key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)),
    group: key in caseShape ? "case" : key in provenanceShape ? "provenance" : "gating",
    description: schema.description ?? null,
    options: schema instanceof z.ZodBoolean ? ["true", "false"] : choices,
  };
}

const MAP_GROUPS: EditGroup[] = ["profile", "env", "label"];

function keyedField(key: string): Described {
  const group = MAP_GROUPS.find((prefix) => key.startsWith(`${prefix}.`));
  const label = group ? key.slice(group.length + 1) : key;
  return { key, label, group: group ?? "gating", description: null, options: null };
}

/** Every field, and each setting, variable, label and limit that any of these runs has. */
export async function editableFields(ids: string[]): Promise<EditableField[]> {
  const seen = new Map<string, { value: string; runs: number }>();
  let runs = 0;
  for await (const run of fieldsOfRuns(ids)) {
    runs++;
    for (const [key, given] of postedEntries(run).filter(([, value]) => value !== null)) {
      const first = seen.get(key) ?? { value: String(given), runs: 0 };
      seen.set(key, { ...first, runs: first.runs + Number(first.value === String(given)) });
    }
  }
  const keyed = [...seen.keys()].filter((key) => !(key in EDITED_SCALARS)).sort(compareNaturally);
  const fields = [
    ...Object.entries(EDITED_SCALARS).map(([key, schema]) => scalarField(key, schema)),
    ...keyed.map(keyedField),
  ];
  return fields.map((field) => {
    const first = seen.get(field.key);
    const varies = first !== undefined && first.runs < runs;
    return { ...field, value: first && !varies ? first.value : null, varies };
  });
}
