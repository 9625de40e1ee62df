import { checkLimit } from "@/lib/domain/api/limits";
import type { Load } from "@/lib/domain/ingest/evidence";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { hasKeys, parseDocuments } from "@/lib/formats/text/json";
import { groupBy } from "@/lib/util/collections";
import { canonicalJson, isRecord } from "@/lib/util/text";
import { fieldsOf } from "./deployment";
import { countsOf, metricsOf } from "./measures";

const MEASURED = ["tput_per_gpu", "num_requests_total", "request_metrics"];

const isRow = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && "hw" in value && ("conc" in value || "users" in value) && MEASURED.some((key) => key in value);

/** A cluster or a recipe's hash changes over a case's history, so it joins the variant only where two rows need it. */
function keepApart(loads: Load[]): void {
  const caseOf = ({ fields }: Load): string => canonicalJson(CASE_FIELDS.map((name) => fields[name] ?? null));
  for (const alike of groupBy(loads, caseOf).values()) {
    const differing = ["dataset", "recipe", "runner"].filter(
      (label) => new Set(alike.map(({ fields }) => fields.labels?.[label])).size > 1,
    );
    for (const { fields } of differing.length > 0 ? alike : [])
      fields.variant = `${fields.variant ?? ""}@${differing.map((label) => fields.labels?.[label]).join("-")}`.slice(
        0,
        200,
      );
  }
}

/** One job's row, or the array of them that `agg_bmk.json` is. */
export const inferencexAggregate: DocumentFormat = {
  name: "inferencex-aggregate",
  usualName: /^agg_bmk\.json$/,
  detect: ({ head }) => hasKeys(head, "hw", "conc|users", MEASURED.join("|")),
  async read(source) {
    const { values, damage } = parseDocuments(await source.text());
    const rows = values.flat().filter(isRow);
    if (rows.length === 0 && damage) throw new DamagedFile(damage);
    checkLimit("runs", rows.length);
    const loads = rows.map(
      (row): Load => ({
        tool: "inferencex",
        source: "aggregate",
        fields: fieldsOf(row),
        metrics: metricsOf(row),
        counts: countsOf(row),
      }),
    );
    keepApart(loads);
    return rows.length === 0 ? null : { loads, damage };
  },
};
