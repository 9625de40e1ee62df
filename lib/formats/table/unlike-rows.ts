/** A label is no part of a case. So the author's columns that tell rows apart are written into each row's variant. */
import { omit, pick, sortBy, uniq } from "es-toolkit";
import type { Load } from "@/lib/domain/ingest/evidence";
import { namesRepeat } from "@/lib/domain/ingest/path-parts";
import { CASE_FIELDS, type Fields } from "@/lib/domain/runs/fields";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { wallClock } from "@/lib/formats/text/time";
import { groupBy, known } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { sha256 } from "@/lib/util/ids";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { wordsOf } from "./header";

/** What numbers or dates the repeats of one configuration. */
const OF_A_REPEAT =
  /^(?:(?:run|trial|rep|repeat|repetition|iter|iteration|round|attempt|row)(?:_(?:id|no|num|number|idx|index))?|id|idx|index|no|seed)$/;
const OF_AN_OUTCOME =
  /^(?:date|time|ts|timestamp|datetime|(?:start|end)(?:ed)?_(?:time|at)|(?:\w+_)?status|state|verdict|success|passed|ok|errors?|tokenizer_id)$/;

const OF_A_FIGURE =
  /(?:^|_)(?:rate|ratio|util|utili[sz]ation|usage|used|hits?|completed|failed|running|waiting|speedup|power|temp|cost|pct|perc|steady)(?:_|$)/;
const PARALLELISM = /^(?:[tped]p(?:_size)?|\w+_parallel(?:ism|_size)?)$/;

const labelOf = ({ fields }: Load, key: string): string => String(fields.labels?.[key] ?? "");

/** `fp8_c64` is `fp8` at concurrency 64, and its curve is `fp8`. */
function settingOf(load: Load, key: string): string {
  const { concurrency } = load.fields;
  const point = new RegExp(`(?:^|[-_ ])(?:c|conc|concurrency)[-_=]?${concurrency}(?![\\d.])`, "i");
  return labelOf(load, key).replace(point, "");
}

function isRepeatKey(key: string, values: string[]): boolean {
  const words = wordsOf(key);
  const isNumbered = uniq(values.map((value) => value.replace(/\d+/g, ""))).length === 1;
  const isTime = values.every((value) => value === "" || wallClock(value) !== undefined);
  return isTime || OF_AN_OUTCOME.test(words) || (OF_A_REPEAT.test(words) && isNumbered);
}

/** People choose round numbers. A column of 71.38, 69.02 and 74.5 was measured. */
function looksMeasured(values: string[]): boolean {
  const numbers = values.filter((value) => value !== "");
  const isRagged = (value: string): boolean => /^-?(?:[1-9]\d*\.\d{2,}|\d{2,}\.\d+|0\.\d{3,})$/.test(value);
  return uniq(numbers).length > numbers.length * 0.8 && numbers.filter(isRagged).length * 2 > numbers.length;
}

function variantOf(load: Load, keys: string[]): string | undefined {
  const own = keys.flatMap((key) => (settingOf(load, key) ? [`${key}=${settingOf(load, key)}`] : []));
  const text = [load.fields.variant, ...own].filter(Boolean).join(" ");
  // Long lists of flags may differ only at their end.
  return text.length > 200 ? `${text.slice(0, 190).toWellFormed()}… ${sha256(text).slice(0, 8)}` : text || undefined;
}

/**
 * In a study, runs with other labels are on other curves. So a figure that changes along a curve becomes the team's own
 * metric, and a repeat's number takes the name that a study knows.
 */
function withoutFalseLabels(load: Load, measured: string[], repeat: string | undefined): Load {
  const { labels } = load.fields;
  if (!labels || (measured.length === 0 && !repeat)) return load;
  const figures = measured.flatMap((key) => (typeof labels[key] === "number" ? [[key, labels[key]]] : []));
  const renamed = repeat === undefined ? {} : known({ run: labels[repeat] });
  return {
    ...load,
    fields: { ...load.fields, labels: { ...omit(labels, [...measured, repeat ?? ""]), ...renamed } },
    metrics: { ...Object.fromEntries(figures), ...load.metrics },
  };
}

export interface Separated {
  loads: Load[];
  warnings: string[];
  /** The most rows that nothing tells apart. */
  mostRepeats: number;
}

export function separateUnlikeRows(loads: Load[]): Separated {
  const valuesOf = (key: string): string[] => loads.map((load) => settingOf(load, key));
  const allKeys = uniq(loads.flatMap(({ fields }) => Object.keys(fields.labels ?? {})));
  const labels = allKeys
    .map((key) => ({ key, values: valuesOf(key), distinct: uniq(valuesOf(key)).length }))
    .filter(({ key, values, distinct }) => distinct > 1 && !isRepeatKey(key, values));
  const caseOf = ({ fields }: Load): Fields => pick(fields, [...CASE_FIELDS, "build", "commit", "profile"]);
  let points = loads.map((load) => canonicalJson(caseOf(load)));
  let curves = loads.map((load) => canonicalJson(omit(caseOf(load), ["concurrency", "requestRate"])));
  const load = loads.map(({ fields }) => `${fields.concurrency} ${fields.requestRate}`);
  const splits = (groups: string[], values: string[]): boolean =>
    uniq(groups.map((group, row) => `${group}\n${values[row]}`)).length > uniq(groups).length;

  const chosen: string[] = [];
  // Likely settings first, and of those the fewest values: a column that follows from those before it adds nothing.
  for (const { key, values, distinct } of sortBy(labels, [
    ({ key }) => Number(OF_A_FIGURE.test(wordsOf(key))),
    ({ distinct }) => distinct,
  ])) {
    if (looksMeasured(values)) continue;
    // Text that is shared by several loads is a configuration even where no two rows have the same load.
    const isText = values.some((value) => Number.isNaN(Number(value))) && !values.includes("");
    const namesCurves =
      (PARALLELISM.test(wordsOf(key)) || (isText && distinct * 2 <= uniq(load).length)) && splits(curves, values);
    if (!namesCurves && !splits(points, values)) continue;
    chosen.push(key);
    points = points.map((point, row) => `${point}\n${values[row]}`);
    curves = curves.map((curve, row) => `${curve}\n${values[row]}`);
  }

  const keys = labels.map(({ key }) => key).filter((key) => chosen.includes(key));
  const joined = labels.filter(({ values }) => splits(points, values)).map(({ key }) => key);
  const repeats = [...groupBy(points, (point) => point).values()].map(({ length }) => length);
  const pooled = repeats.filter((count) => count > 1).reduce((sum, count) => sum + count, 0);
  const measured = labels
    .filter(({ key, values }) => splits(curves, values) && (looksMeasured(values) || OF_A_FIGURE.test(wordsOf(key))))
    .filter(
      ({ key, values }) => !metricInfo(key).unit && values.every((value) => Number(value) >= 0 && Number(value) < 1e30),
    )
    .map(({ key }) => key);
  const repeat = allKeys.includes("run")
    ? undefined
    : allKeys.find((key) => !namesRepeat(key) && OF_A_REPEAT.test(wordsOf(key)) && splits(curves, valuesOf(key)));
  return {
    loads: loads.map((row) => {
      const [variant, each] = [variantOf(row, keys), withoutFalseLabels(row, measured, repeat)];
      return variant ? { ...each, fields: { ...each.fields, variant } } : each;
    }),
    warnings:
      joined.length > 0
        ? [
            `${plural(pooled, "row")} are taken for repeats, since they differ only in ${listInWords(joined)}, which ${joined.length === 1 ? "looks" : "look"} measured. If one is a setting, map it to variant.`,
          ]
        : [],
    mostRepeats: repeats.reduce((most, count) => Math.max(most, count), 0),
  };
}
