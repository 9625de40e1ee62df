/** How a case, or a planned test with no case, is named. */

import { pick } from "es-toolkit";
import type { Subject } from "@/lib/domain/release/comparison";
import { caseDetail, caseLabel, caseTitle } from "@/lib/domain/runs/case-label";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { shortTestName } from "@/lib/domain/runs/test-name";
import type { Pair } from "./pair";

const functionOf = (test: string): string => test.split("[", 1)[0]?.split("::").at(-1) ?? test;

export function subjectOfPair({ key, shown, sharesCase, ...pair }: Pair): Subject {
  const named = { ...shown, test: pair.test };
  const detail = caseDetail(named);
  // Functional tests differ in nothing but their ids, of which the title has at most the parameters.
  const isFunctional = !shown.hasLoad && shown.concurrency === null && Object.keys(shown.metrics).length === 0;
  const needsName = isFunctional || sharesCase;
  const name = needsName && named.test ? (named.model ? named.test.split("::").at(-1) : functionOf(named.test)) : null;
  const test = name && name !== caseTitle(named) ? [name] : [];
  return {
    key,
    caseId: shown.caseId,
    ...pick(named, [...CASE_FIELDS, "test"]),
    title: caseTitle(named),
    detail: [...test, detail].filter(Boolean).join(" · "),
    label: [caseLabel(named), ...test].join(" · "),
  };
}

export function subjectOfTest(test: string, hardware: string | null): Subject {
  const unknown = Object.fromEntries(CASE_FIELDS.map((name) => [name, null])) as Record<
    (typeof CASE_FIELDS)[number],
    null
  >;
  const title = shortTestName(test);
  return {
    ...unknown,
    key: `${test} on ${hardware ?? "any"}`,
    caseId: null,
    hardware,
    test,
    title,
    detail: title === test ? "" : title === functionOf(test) ? test.slice(0, test.lastIndexOf("::")) : functionOf(test),
    label: hardware ? `${test} on ${hardware}` : test,
  };
}
