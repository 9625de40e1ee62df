/** What runs can be filtered, sorted and grouped by, and their groups. */
import { pick, zipObject } from "es-toolkit";
import { readPage } from "@/lib/domain/api/paging";
import type { List } from "@/lib/domain/api/queries";
import { dimensionsAt, dimensionsIn, FIELD_DIMENSIONS, MAPS } from "@/lib/domain/runs/dimensions";
import { paramsOf, type RunFilter } from "@/lib/domain/runs/filters";
import type { DimensionInUse, GroupQuery, RunGroup } from "@/lib/domain/runs/table";
import { withinWordDays } from "@/lib/services/search/word-days";
import { groupsOf, keysOfRuns } from "@/lib/store/runs/groups";
import { idsMatching } from "@/lib/store/runs/list";

const RUNS_SAMPLED = 300;

export async function listDimensions(filter: RunFilter): Promise<DimensionInUse[]> {
  const latest = await idsMatching(await withinWordDays(filter), RUNS_SAMPLED);
  const seen = dimensionsAt(await keysOfRuns(latest, Object.values(MAPS)));
  return [...FIELD_DIMENSIONS, ...seen].map((each) => ({
    ...pick(each, ["key", "label", "type"]),
    unit: each.unit || null,
  }));
}

export async function listGroups({
  by: keys,
  measures: measured,
  limit,
  cursor,
  ...filter
}: GroupQuery): Promise<List<RunGroup>> {
  const [by, measures, narrowed] = [dimensionsIn(keys), dimensionsIn(measured), await withinWordDays(filter)];
  const { items, nextCursor } = await readPage({ limit, cursor }, (offset, most) =>
    groupsOf(narrowed, by, measures, offset, most),
  );
  const groups = items.map(({ values, model, medians, ...counts }) => {
    const own = by.map(({ key, type }, at) => {
      const value = key === "model" ? model : (values[at] ?? null);
      return [key, type === "time" && value ? `${value}Z` : value] as const;
    });
    const without = [filter.without, ...own.filter(([, value]) => value === null).map(([key]) => key)]
      .filter(Boolean)
      .join();
    const group = Object.fromEntries(own);
    return {
      group,
      ...counts,
      medians: zipObject(
        measures.map(({ key }) => key),
        medians,
      ),
      filter: { ...paramsOf({ ...filter, without }), ...paramsOf({ where: group }) },
    };
  });
  return { items: groups, nextCursor };
}
