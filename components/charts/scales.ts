import { DAY_MS, formatCompact } from "@/lib/util/display";
import { clip } from "@/lib/util/text";

export type ScaleKind = "linear" | "log" | "log2" | "time";

export interface Scale {
  domain: [number, number];
  ticks: number[];
  format(value: number): string;
}

const tidy = (value: number): number => Number(value.toPrecision(12));

function multiples(from: number, to: number, step: number): number[] {
  const first = Math.ceil(tidy(from / step));
  return Array.from({ length: Math.max(0, Math.floor(tidy(to / step)) - first + 1) }, (_, index) =>
    tidy((first + index) * step),
  );
}

function linear(least: number, most: number, room: number): Scale {
  const margin = (most - least || Math.abs(most) * 0.4 || 1) * 0.015;
  const [from, to] = [least >= 0 ? Math.max(0, least - margin) : least - margin, most + margin];
  const rough = (to - from) / room;
  const step =
    [1, 2, 2.5, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough) ??
    rough;
  const domain: Scale["domain"] = [tidy(Math.floor(from / step) * step), tidy(Math.ceil(to / step) * step)];
  const ticks = multiples(...domain, step);
  const decimals = Math.min(8, Math.max(...ticks.map((tick) => String(tick).split(".")[1]?.length ?? 0)));
  // Three digits are too few where the ticks differ only in the fourth.
  const compact = domain[1] >= 10_000 && step >= domain[1] / 50;
  return {
    domain,
    ticks,
    format: (value) =>
      compact
        ? formatCompact(value)
        : value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals }),
  };
}

function logarithmic(least: number, most: number, room: number, base: 2 | 10): Scale {
  const domain: Scale["domain"] = [least / (least === most ? 2.2 : 1.25), most * (least === most ? 2.2 : 1.25)];
  const [low = 0, high = 0] = domain.map((value) => Math.log(value) / Math.log(base));
  const inside = (values: number[]): number[] =>
    values.map(tidy).filter((value) => value >= domain[0] && value <= domain[1]);
  const powers = (every: number): number[] =>
    multiples(Math.floor(low) - every, high, every).map((exponent) => base ** exponent);
  const between = (factors: number[]): number[] =>
    powers(1).flatMap((power) => factors.map((factor) => power * factor));
  const choices = [
    ...(base === 10 ? [between([1, 1.5, 2, 3, 5, 7]), between([1, 2, 5]), between([1, 3])] : []),
    powers(1),
    powers(2),
    powers(3),
    powers(5),
  ].map(inside);
  const ticks = choices.find((each) => each.length <= room + 1) ?? [];
  return {
    domain,
    ticks: ticks.length > 0 ? ticks : [least],
    format: (value) => (base === 2 && value < 1e5 ? String(value) : formatCompact(value)),
  };
}

const HOUR_MS = 3_600_000;
const TIME_STEPS = [
  HOUR_MS,
  3 * HOUR_MS,
  6 * HOUR_MS,
  12 * HOUR_MS,
  DAY_MS,
  2 * DAY_MS,
  4 * DAY_MS,
  7 * DAY_MS,
  14 * DAY_MS,
];
const inUtc = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" });
const [DAY, MONTH, YEAR, CLOCK] = [
  inUtc({ month: "short", day: "numeric" }),
  inUtc({ month: "short" }),
  inUtc({ year: "numeric" }),
  inUtc({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" }),
];

function time(least: number, most: number, room: number): Scale {
  const margin = least === most ? DAY_MS : Math.max((most - least) * 0.03, HOUR_MS);
  const domain: Scale["domain"] = [least - margin, most + margin];
  const span = domain[1] - domain[0];
  const step = TIME_STEPS.find((each) => span / each <= room);
  if (step)
    return {
      domain,
      ticks: multiples(...domain, step),
      format: (value) => (value % DAY_MS === 0 ? DAY : CLOCK).format(value),
    };
  const months = [1, 2, 3, 6, 12, 60, 600].find((each) => span / (each * 30.5 * DAY_MS) <= room) ?? 6000;
  const [first = 0, last = 0] = domain.map(
    (value) => new Date(value).getUTCFullYear() * 12 + new Date(value).getUTCMonth(),
  );
  const ticks = multiples(first + 1, last, months).map((month) => Date.UTC(Math.floor(month / 12), month % 12));
  return { domain, ticks, format: (value) => (new Date(value).getUTCMonth() === 0 ? YEAR : MONTH).format(value) };
}

/** Round ticks for these values. `room` is about how many fit. */
export function scaleFor(kind: ScaleKind, values: number[], room: number): Scale {
  const usable = values.filter((value) => Number.isFinite(value) && (value > 0 || !kind.startsWith("log")));
  const [least, most] =
    usable.length > 0 ? [usable.reduce((a, b) => Math.min(a, b)), usable.reduce((a, b) => Math.max(a, b))] : [1, 1];
  if (kind === "time") return time(least, most, room);
  return kind === "linear" ? linear(least, most, room) : logarithmic(least, most, room, kind === "log" ? 10 : 2);
}

/** Latencies can span three orders of magnitude, which on a linear axis flattens all but the worst line. */
export function suitedScale(values: number[]): "linear" | "log" {
  const positive = values.filter((value) => value > 0);
  return positive.length === values.length && Math.max(...positive) > 50 * Math.min(...positive) ? "log" : "linear";
}

/** A sweep over 24, 48 and 96 is read more easily by those than by round numbers, where there is room for each. */
export function withTicks(scale: Scale, kind: ScaleKind, ticks: number[], pixels: number): Scale {
  const along = kind.startsWith("log") ? Math.log : Number;
  const [from, to] = scale.domain;
  const gapBefore = (tick: number, at: number): number =>
    ((along(tick) - along(ticks[at - 1] ?? tick)) / (along(to) - along(from))) * pixels;
  const fits = ticks.every((tick, at) => at === 0 || gapBefore(tick, at) >= 10 + 7 * String(tick).length);
  return fits ? { ...scale, ticks: ticks.filter((tick) => tick >= from && tick <= to), format: String } : scale;
}

/** A sweep that doubles is spread evenly by a log scale, and one that goes in equal steps by a linear one. */
export function scaleAcross(values: number[]): ScaleKind {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const middle = values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? most;
  return least > 0 && most >= 4 * least && middle < (least + most) * 0.42 ? "log2" : "linear";
}

/** Categories at 0, 1, 2 and so on. Where more than `room` would be named, only every second or third is. */
export function scaleOfNames(names: string[], room: number, characters: number): Scale {
  const every = Math.ceil(names.length / Math.max(1, room));
  return {
    domain: [-0.5, names.length - 0.5],
    ticks: [...names.keys()].filter((at) => at % every === 0),
    // With a plain space, the chart library would wrap the name.
    format: (at) => clip(names[at] ?? "", Math.floor(characters)).replaceAll(" ", "\u00a0"),
  };
}
