import { expect, test } from "vitest";
import { detailInWords, subjectInWords } from "./audit-words";

const changed = (detail: string) => ({ action: "settings.changed", subject: "gateRules", detail });

test.each([
  ['Set [{"test":"a","maxErrorRate":0.05},{"test":"b"}]', ["Set test a, max error rate 0.05", "Set test b"]],
  [
    'Set [{"model":"m","max.ttft.p99":900,"fullSamples":null,"was":{"max.ttft.p99":2000,"fullSamples":10}}]',
    ["Set model m, max.ttft.p99 900 (was 2000), full samples none (was 10)"],
  ],
  ['H200: {"pricePerHour":3.1}', ["H200: price per hour 3.1"]],
  ['{"repositoryUrl":null}', ["repository url none"]],
  ['Added the fatal pattern {"a":1}', ['Added the fatal pattern {"a":1}']],
  ['Set [{"test":"cut sho', ['Set [{"test":"cut sho']],
])("%s is put in words, or left as it is", (detail, lines) => {
  expect(detailInWords(changed(detail))).toEqual(lines);
});

test("branches are listed by their role", () => {
  const entry = { ...changed('{"main":["main","dev"],"release":[]}'), subject: "branches" };
  expect(detailInWords(entry)).toEqual(["Main: main, dev", "Releases: none"]);
});

test("a subject is named as the pages name it, and a waiver's id is left out", () => {
  expect(subjectInWords(changed(""))).toBe("Gate limits");
  expect(subjectInWords({ action: "waiver.created", subject: "d9b93b6d", detail: "" })).toBeNull();
  expect(subjectInWords({ action: "plan.saved", subject: "nightly", detail: "" })).toBe("nightly");
});
