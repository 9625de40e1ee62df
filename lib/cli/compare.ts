import { pick } from "es-toolkit";
import { type ReportFormat, report } from "@/lib/analysis/release/reports/report";
import { type CompareQuery, comparisonSchema, REF_KINDS } from "@/lib/domain/release/comparison";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { known } from "@/lib/util/collections";
import { type ClientOptions, call, serverOf } from "./client";
import { EXIT } from "./exit-status";
import { paint, printJson } from "./terminal";

type CompareOptions = ClientOptions & Omit<CompareQuery, "base" | "head"> & { format: ReportFormat };

const EXIT_BY_VERDICT = { pass: EXIT.pass, fail: EXIT.fail, incomplete: EXIT.noEvidence };

function asRef(text: string): string {
  return REF_KINDS.some((kind) => text.startsWith(`${kind}:`)) ? text : `build:${text}`;
}

export async function compare(base: string, head: string, options: CompareOptions): Promise<void> {
  const query = {
    base: asRef(base),
    head: asRef(head),
    ...known(pick(options, ["plan", "hardware", "model", "kind"])),
  };
  const route = `/compare?${new URLSearchParams(query)}`;
  const comparison = await call(options, { method: "GET", route, answer: comparisonSchema });
  process.exitCode = EXIT_BY_VERDICT[comparison.verdict];
  if (options.json) return printJson(comparison);
  const { origin, pathname } = new URL(serverOf(options));
  const board = origin + pathname.replace(/\/$/, "");
  process.stdout.write(report(options.format, comparison, { board, page: board + comparisonPath(query), paint }));
}
