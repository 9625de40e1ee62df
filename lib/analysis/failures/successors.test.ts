import { expect, test } from "vitest";
import { signaturesNow } from "./successors";

const finding = (signature, line, message, more = {}) => ({
  signature,
  line,
  message,
  file: "server.log",
  severity: "fatal",
  role: "cause",
  traceback: null,
  ...more,
});
const aborted = finding("old", 10, "Fatal Python error: Aborted");
const cause = finding("cause", 9, "Memory access fault");

test.each([
  ["is at the same line", [finding("new", 10, "Aborted in attention.py")], "new"],
  ["starts earlier", [finding("new", 8, "Fatal Python error: Aborted (core dumped)")], "new"],
  ["became a symptom", [cause, { ...aborted, role: "symptom" }], "cause"],
  ["became part of its cause", [{ ...cause, traceback: aborted.message }], "cause"],
  ["is gone, and another is left", [cause], "old"],
  ["is gone, and another file has one at its line", [{ ...cause, file: "other.log", line: 10 }], "old"],
  ["is gone", [], "old"],
])("a failure that %s", (_what, after, signature) => {
  expect(signaturesNow([aborted], after)).toEqual([signature]);
});

test("a symptom follows itself, not the cause", () => {
  const symptom = finding("refused", 20, "LLM is shutting down", { role: "symptom" });
  expect(signaturesNow([aborted, symptom], [cause, aborted, { ...symptom, signature: "s2" }])).toEqual(["cause", "s2"]);
});
