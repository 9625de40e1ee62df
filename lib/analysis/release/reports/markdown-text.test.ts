import { expect, test } from "vitest";
import { bullets, document, escaped, link, table } from "./markdown-text";

test.each([
  "@team",
  "#12",
  "GH-12",
  "&12",
  "%milestone",
  "https://a.example",
  "www.a.example",
  ":smile:",
  "me@a.example",
])("%s is broken, so that a forge finds nothing in it, and reads the same", (text) => {
  expect(escaped(text)).toContain("&#8203;");
  expect(escaped(text).replaceAll("&#8203;", "").replace("&amp;", "&")).toBe(text);
});

test("ordinary words are left as they are, and an address cannot end its link or its cell", () => {
  const plain = "qwen3_32b on B200: TTFT p50 +6.0% (1,000 → 1,060 ms, limit 2.2%)";
  expect(escaped(plain)).toBe(plain);
  expect(link("bug", "https://a.example/a) |<b>")).toBe("[bug](https://a.example/a%29%20%7c%3cb%3e)");
});

test("lists of any size fit one comment, say what they leave out, and a short one is whole", () => {
  const long = (count: number) => Array.from({ length: count }, () => escaped("@".repeat(600)));
  const rows = Array.from({ length: 5000 }, (_, at) => [`case ${at}`, "why"]);
  const text = document([...long(2), bullets(long(99), "note"), table(["A", "B"], 2, rows), bullets(["last"], "win")]);
  expect(text.join("\n").length).toBeLessThan(61_000);
  const left = Number(/([\d,]+) more rows/.exec(text.join("\n"))?.[1]?.replace(",", ""));
  expect(text.filter((line) => line.startsWith("| case")).length + left).toBe(5000);
  expect(text.at(-1)).toBe("- last");
});
