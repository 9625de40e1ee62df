/** A run's JSON, joined from the database's own text. Parsing that and writing it again is a third of a list's time. */
import { sql } from "kysely";
import { type FullRow, toRun } from "./rows";

export const JSON_COLUMNS = [
  "id",
  "caseId",
  "receivedAt",
  "cutDown",
  "excluded",
  sql<string>`detail::text`.as("detail"),
  // With its minus signs escaped a page is usually ASCII, which is twice as quick to encode and decode.
  sql<string>`replace(judgements::text, '−', ${"\\u2212"})`.as("judgements"),
  // A run from before `readings` may lack fields, and a regressed one lists some of its judgements twice.
  sql<boolean>`readings IS NULL OR regressed`.as("needsParsing"),
] as const;

type JsonRow = Omit<FullRow, "detail" | "judgements"> & { detail: string; judgements: string; needsParsing: boolean };

/** The same as `toRun` gives, and a `url`. */
export function runAsJson({ detail, judgements, needsParsing, ...row }: JsonRow, url: string): string {
  if (needsParsing)
    return JSON.stringify({
      ...toRun({ ...row, detail: JSON.parse(detail), judgements: JSON.parse(judgements) }),
      url,
    });
  const { id, caseId, receivedAt, cutDown, excluded } = row;
  const columns = JSON.stringify({ id, caseId, url, receivedAt, cutDown, excluded, regressions: [] });
  return `${columns.slice(0, -1)},${detail.slice(1, -1)},"judgements":${judgements}}`;
}
