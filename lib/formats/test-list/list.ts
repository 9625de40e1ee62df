/** TensorRT-LLM's test lists and waive lists: `.txt` with a test a line, and `.yml` with conditions on the GPU. */

import { BOUNDS } from "@/lib/domain/release/constants";
import type { Condition, ListEntry } from "@/lib/domain/release/plans";
import { DamagedFile } from "@/lib/formats/format";
import { parseYamlMap } from "@/lib/formats/text/yaml";
import { isPresent } from "@/lib/util/collections";
import { clip, isRecord } from "@/lib/util/text";
import { readListLine } from "./line";

const LINE_END = /\r\n?|\n/;

function mapIn(value: unknown, where: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  if (value === undefined || value === null || value === "") return {};
  throw new DamagedFile(`${where} is not a mapping`);
}

function boundsOf(value: unknown, where: string): Condition["ranges"][string] {
  return Object.fromEntries(
    Object.entries(mapIn(value, where)).map(([bound, limit]) => {
      if (!BOUNDS.some((known) => known === bound))
        throw new DamagedFile(`${where} has the bound "${clip(bound, 40)}", which is none of ${BOUNDS.join(", ")}`);
      if (typeof limit !== "string" || limit === "" || !Number.isFinite(Number(limit)))
        throw new DamagedFile(`${where}.${bound} is not a number`);
      return [bound, Number(limit)];
    }),
  );
}

function conditionOf(value: unknown, where: string): Condition | null {
  const { ranges, wildcards, terms } = mapIn(value, where);
  const texts = (given: unknown): string[] =>
    [given].flat().filter((each) => typeof each === "string" && each) as string[];
  const condition = {
    ranges: Object.fromEntries(
      Object.entries(mapIn(ranges, `${where}.ranges`)).map(([name, bounds]) => [
        name,
        boundsOf(bounds, `${where}.ranges.${clip(name, 40)}`),
      ]),
    ),
    gpu: texts(mapIn(wildcards, `${where}.wildcards`).gpu),
    terms: Object.fromEntries(
      Object.entries(mapIn(terms, `${where}.terms`)).map(([name, term]) => [name, texts(term).join(", ")]),
    ),
  };
  return Object.values(condition).some((part) => Object.keys(part).length > 0) ? condition : null;
}

function readBlock(block: unknown, where: string): ListEntry[] {
  if (typeof block === "string") return [readListLine(block, where)].filter(isPresent);
  const { condition: given, tests } = mapIn(block, where);
  if (tests === undefined) throw new DamagedFile(`${where} has no tests`);
  if (tests && !Array.isArray(tests)) throw new DamagedFile(`the tests of ${where} are not a list`);
  const condition = conditionOf(given, `${where}, condition`);
  return (Array.isArray(tests) ? tests : []).flatMap((line, at) => {
    const place = `${where}, test ${at + 1}`;
    if (typeof line !== "string") throw new DamagedFile(`${place} is not text. Quote an id that holds ": "`);
    const entry = readListLine(line, place);
    return entry ? [{ ...entry, condition }] : [];
  });
}

function readYamlList(text: string): ListEntry[] {
  return Object.entries(parseYamlMap(text, { literalText: true })).flatMap(([name, blocks]) => {
    if (isRecord(blocks)) return readBlock(blocks, clip(name, 80));
    if (!Array.isArray(blocks)) return [];
    return blocks.flatMap((block, at) => readBlock(block, `${clip(name, 80)}, block ${at + 1}`));
  });
}

/** Throws `DamagedFile` at the first line that is not a test: one dropped in silence would never be missed. */
export function readTestList(text: string): ListEntry[] {
  const lines = text.split(LINE_END);
  const first = lines.map((line) => line.trim()).find((line) => line && !line.startsWith("#")) ?? "";
  if (/^(?:---|\{|%YAML|[\w.-]+:(?:\s|$))/.test(first)) return readYamlList(text);
  return lines.map((line, at) => readListLine(line, `line ${at + 1}`)).filter(isPresent);
}
