import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { countBy } from "@/lib/util/collections";
import { printable } from "@/lib/util/printable";
import {
  describeMean,
  metricCells,
  type ReportContext,
  reasonsOf,
  remarksOf,
  runLink,
  statusOf,
  titleOf,
} from "./parts";

const RESULTS = ["passed", "failure", "error", "skipped"] as const;
type Result = (typeof RESULTS)[number];

/** Missing evidence is an error and not a skip, since CI servers show a skip as green. */
const RESULT_OF: Record<string, Result> = { pass: "passed", none: "passed", fail: "failure", incomplete: "error" };

interface TestCase {
  classname: string;
  name: string;
  result: Result;
  type: string;
  message: string;
  lines: string[];
}

function escaped(text: string): string {
  return printable(text.toWellFormed()).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(String(value))}"`)
    .join(" ");
}

function testCaseOf(each: ComparedCase, context: ReportContext): TestCase {
  const reasons = reasonsOf(each).concat(each.waived ? (each.waiver?.bug ?? []) : []);
  const metrics = each.metrics.map((metric) => {
    const [name, base, head, change, limit] = metricCells(metric);
    return `${name}: ${base} → ${head}, ${change} with a limit of ${limit}: ${metric.status}`;
  });
  return {
    classname: `stressboard.${each.hardware ?? "any"}`,
    name: each.label,
    result: each.waived ? "skipped" : (RESULT_OF[each.effect] ?? "error"),
    type: each.status,
    message: `${statusOf(each)}: ${reasons.join("; ")}`,
    lines: [...reasons, ...metrics, runLink(each, context) ?? context.page],
  };
}

function element({ classname, name, result, type, message, lines }: TestCase): string[] {
  const text = lines.map(escaped).join("\n");
  const [tag, about] =
    result === "passed"
      ? ["system-out", ""]
      : [result, ` ${attributes(result === "skipped" ? { message } : { type, message })}`];
  return [
    `    <testcase ${attributes({ classname, name })}>`,
    `      <${tag}${about}>${text}</${tag}>`,
    "    </testcase>",
  ];
}

export function junitReport(comparison: Comparison, context: ReportContext): string[] {
  const { verdict, summary } = comparison;
  // The verdict is a test too: a build that ran nothing has no cases, and must not give a green, empty report.
  const whole: TestCase = {
    classname: "stressboard",
    name: "verdict",
    result: RESULT_OF[verdict] ?? "error",
    type: verdict,
    message: summary,
    lines: [summary, ...comparison.means.map(describeMean), ...remarksOf(comparison), context.page],
  };
  const tests = [whole, ...comparison.cases.map((each) => testCaseOf(each, context))];
  const { failure: failures, error: errors, skipped } = countBy(tests, RESULTS, ({ result }) => result);
  const totals = { tests: tests.length, failures, errors };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name: "Stressboard", ...totals })}>`,
    `  <testsuite ${attributes({ name: titleOf(comparison), ...totals, skipped })}>`,
    ...tests.flatMap(element),
    "  </testsuite>",
    "</testsuites>",
  ];
}
