import { uniq } from "es-toolkit";
import { SaxesParser } from "saxes";
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import type { TestResult } from "@/lib/domain/ingest/evidence";
import type { Outcome } from "@/lib/domain/runs/fields";
import { shortTestName } from "@/lib/domain/runs/test-name";
import { DamagedFile, type DocumentFormat } from "@/lib/formats/format";
import { wallClock } from "@/lib/formats/text/time";
import { messageOf } from "@/lib/util/problem";
import { clip, listInWords } from "@/lib/util/text";

type Attributes = Record<string, string | undefined>;

interface TestCase extends Omit<TestResult, "captured"> {
  suite: number;
  output: { text: string; line: number }[];
}

const TIMEOUT = /pytest[_-]timeout|Failed: Timeout|^Timeout\b/i;
const SEVERITY: Outcome[] = ["passed", "skipped", "error", "timeout", "failed"];
// biome-ignore lint/suspicious/noControlCharactersInRegex: captured output holds characters that XML forbids
const FORBIDDEN_IN_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*1[bB]|27);/g;

/** GoogleTest and CTest mark a test that is switched off with an attribute, and no element. */
const NOT_RUN = ["notrun", "disabled"];
/** All that pytest writes of the test that it was running when it was interrupted is an element with no name. */
const INTERRUPTED = {
  test: "Interrupted test",
  outcome: "error",
  message: "pytest was interrupted, so the tests after this one did not run either",
} as const;

/** A failure outside any test, as in a suite's set-up, has no name either, and must not be lost. */
function withName(test: TestCase): TestCase {
  if (test.test) return test;
  return test.outcome === "passed" ? { ...test, ...INTERRUPTED } : { ...test, test: "Suite set-up or teardown" };
}

/** pytest splits an id into a dotted class name and a name. This puts it back together. */
function nodeId({ classname = "", name = "", file }: Attributes): string {
  if (!classname || name.replace(/\[.*/s, "").includes("::")) return name || classname;
  const parts = classname.split(/[./]/);
  const module = file?.replace(/\.py$/, "").split("/").at(-1);
  const named = module ? parts.lastIndexOf(module) : -1;
  const last = named >= 0 ? named : parts.findLastIndex((part) => !/^[A-Z]/.test(part));
  return last < 0
    ? `${classname}::${name}`
    : [`${parts.slice(0, last + 1).join("/")}.py`, ...parts.slice(last + 1), name].join("::");
}

function outcomeOf(tag: string, message: string): Outcome | null {
  if (tag === "skipped") return "skipped";
  if (tag !== "failure" && tag !== "error") return null;
  return TIMEOUT.test(message) ? "timeout" : tag === "failure" ? "failed" : "error";
}

/** pytest lists a test twice when it fails and then its teardown does too. The failure is what counts. */
function isTeardownOf(previous: TestCase | undefined, next: TestCase): boolean {
  return previous?.test === next.test && previous.outcome !== "passed" && /teardown/.test(next.message ?? "");
}

/** pytest-rerunfailures writes each failed attempt as a test case with nothing wrong in it. Only the last one tells. */
function withoutRetriedAttempts(cases: TestCase[]): TestCase[] {
  const key = ({ suite, test }: TestCase): string => `${suite} ${test}`;
  const last = new Map(cases.map((test) => [key(test), test]));
  return cases.filter((test) => test.outcome !== "passed" || last.get(key(test)) === test);
}

function parseCases(xml: string): { cases: TestCase[]; damage?: string } {
  const cases: TestCase[] = [];
  const parser = new SaxesParser();
  let [depth, suiteStart]: [number, number | undefined] = [0, undefined];
  let [caseDepth, suite] = [0, 0];
  let current: TestCase | null = null;
  let capture: ((text: string) => void) | null = null;
  parser.on("doctype", (doctype) => {
    if (doctype.split("<!ENTITY", limitOf("xmlEntities") + 2).length > limitOf("xmlEntities") + 1)
      throw new DamagedFile(`it is past ${describeLimit("xmlEntities")}`);
    // Only short plain text is filled in: never a file, an address or another entity.
    for (const [, name = "", text = ""] of doctype.matchAll(/<!ENTITY\s+(\w+)\s+"([^"&%<]{0,100})"/g))
      parser.ENTITIES[name] = text;
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > limitOf("documentDepth")) throw new DamagedFile(`it is past ${describeLimit("documentDepth")}`);
    if (name === "testsuite") [suiteStart, suite] = [wallClock(attributes.timestamp), suite + 1];
    const seconds = Number.parseFloat(attributes.time ?? "");
    const isOfSuite: boolean = !current && (name === "error" || name === "failure");
    if (name === "testcase" || isOfSuite) caseDepth = depth;
    if (depth === caseDepth)
      current = {
        test: isOfSuite ? "" : clip(nodeId(attributes), 600),
        outcome: NOT_RUN.includes(attributes.status ?? "") ? "skipped" : "passed",
        message: null,
        seconds: Number.isFinite(seconds) ? seconds : null,
        reported: true,
        localStart: suiteStart,
        suite,
        output: [],
      };
    const test = current;
    if (!test) return;
    const outcome = outcomeOf(name, attributes.message ?? "");
    if (outcome && SEVERITY.indexOf(outcome) > SEVERITY.indexOf(test.outcome)) {
      Object.assign(test, { outcome, message: attributes.message?.trim() || null });
      capture = (text) => {
        test.message ??= text.trim() || null;
      };
    } else if (name === "system-out" || name === "system-err") {
      const output = { text: "", line: parser.line };
      test.output.push(output);
      capture = (text) => {
        output.text += text;
      };
    }
  });
  parser.on("text", (text) => capture?.(text));
  parser.on("cdata", (text) => capture?.(text));
  parser.on("closetag", () => {
    capture = null;
    if (depth-- !== caseDepth) return;
    if (current && !isTeardownOf(cases.at(-1), current)) cases.push(withName(current));
    [current, caseDepth] = [null, 0];
  });
  try {
    parser.write(xml.replace(FORBIDDEN_IN_XML, "").replace(/^\s+(?=<\?xml)/, "")).close();
    return { cases };
  } catch (error) {
    return {
      cases,
      damage:
        error instanceof DamagedFile
          ? error.message
          : `its XML is not valid at line ${clip(
              messageOf(error)
                .replace(/^(\d+):\d+/, "$1")
                .replace(/\.$/, ""),
              120,
            )}`,
    };
  }
}

/** A long pytest message is the test's source, and then what went wrong on lines that begin with E. */
function shortMessage(message: string): string {
  // Where a report has bare line feeds in an attribute, XML reads them as spaces.
  const lines = message.includes("\n") ? message : message.replace(/ (?=E {3})/g, "\n");
  const raised = lines.match(/^[ \t]*E {3}.*/gm)?.map((line) => line.trim().slice(1).trim());
  return clip((raised?.join("\n") ?? message).trim(), 2000);
}

export const junit: DocumentFormat = {
  name: "junit",
  usualName: /^junit[\w.-]*\.xml$/,
  detect: ({ head }) => /^\s*</.test(head) && /<testsuites?[\s>/]/.test(head.slice(0, 8192)),
  async read(source, { scan }) {
    const { cases, damage } = parseCases(await source.text());
    if (cases.length === 0 && damage) throw new DamagedFile(damage);
    const tests: TestResult[] = [];
    const final = withoutRetriedAttempts(cases);
    for (const { output, suite: _suite, ...test } of final) {
      const [first] = output;
      // The streams are joined at their own lines, so that a finding's line is its line in this file.
      let text = "";
      for (const part of output)
        text +=
          "\n".repeat(Math.max(text ? 1 : 0, part.line - (first?.line ?? 0) - (text.split("\n").length - 1))) +
          part.text;
      // pytest writes these banners even when nothing was captured.
      const hasOutput = /\S/.test(text.slice(0, 4096).replace(/^-+ Captured \w+ -+$/gm, "")) || text.length > 4096;
      tests.push({
        ...test,
        message: test.message && shortMessage(test.message),
        captured: first && hasOutput ? await scan(text, first.line) : undefined,
      });
    }
    const kept = new Set(final);
    const retried = uniq(cases.filter((each) => !kept.has(each)).map(({ test }) => shortTestName(test)));
    const warnings = [
      ...(cases.length === 0 ? ["It lists no tests, so none ran."] : []),
      ...(retried.length > 0
        ? [`pytest ran ${listInWords(retried)} again after a failure. The last attempt counts.`]
        : []),
    ];
    return { tests, damage, warnings };
  },
};
