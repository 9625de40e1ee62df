import { expect, test } from "vitest";
import { slackBody } from "./slack";

function lineFor(run: object): string {
  const runs = [{ url: "u", label: "case", verdict: "fail", summary: "why", regressions: [], ...run }];
  return slackBody({ event: "build", text: "Build 1", url: "u", runs }).blocks[1].text.text;
}

test("a name cannot make bold, italic, struck or code text", () => {
  const text = "*a* _b ~c~ `d` (_e";
  expect(lineFor({ label: text, summary: text }).replace("*fail*", "")).not.toMatch(/[*_~`]/);
});

test("a name with underscores inside it stays as it is", () => {
  expect(lineFor({ label: "qwen3_32b_fp8" })).toBe("<u|qwen3_32b_fp8>\n*fail*: why");
});

test.each([
  ["invalid", "*invalid*: why"],
  ["pass", ""],
  ["unjudged", ""],
])("only a failed or invalid run gives its summary: %s", (verdict, told) => {
  expect(lineFor({ verdict })).toBe(`<u|case>\n${told}`);
});
