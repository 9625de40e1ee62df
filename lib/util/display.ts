/** How numbers and times read, the same in pages, reasons and reports. */
export const DASH = "–";
export const DAY_MS = 86_400_000;

type Maybe = number | null | undefined;

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const significant = (least: number, most: number): Intl.NumberFormat =>
  new Intl.NumberFormat("en-US", { minimumSignificantDigits: least, maximumSignificantDigits: most });
const threeDigits = significant(3, 3);
const fourDigits = significant(4, 4);
const upToThree = significant(1, 3);
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatCount(value: Maybe): string {
  return typeof value === "number" ? whole.format(value) : DASH;
}

export function formatNumber(value: Maybe): string {
  if (typeof value !== "number" || !Number.isFinite(value)) return DASH;
  if (value === 0) return "0";
  return (Math.abs(value) >= 100 ? fourDigits : threeDigits).format(value);
}

/** With three digits at least, since a million tokens may cost a fraction of a cent. */
export function formatMoney(amount: Maybe, currency: string): string {
  if (typeof amount !== "number" || !Number.isFinite(amount)) return DASH;
  const digits =
    amount >= 1000
      ? { minimumFractionDigits: 0, maximumFractionDigits: 0 }
      : amount < 1 && { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
  return amount.toLocaleString("en-US", { style: "currency", currency, ...digits });
}

/** For axis ticks: 12.5k. */
export function formatCompact(value: number): string {
  return compact.format(value).replace("K", "k");
}

export function formatPercent(fraction: Maybe): string {
  return typeof fraction === "number" ? `${upToThree.format(fraction * 100)}%` : DASH;
}

/** A change past double is a ratio: 268×, and not +26,736%. */
export function formatChange(fraction: Maybe): string {
  if (typeof fraction !== "number") return DASH;
  const digits = (Math.abs(fraction) * 100).toFixed(1);
  if (fraction > 0 && Number(digits) >= 100) return `${upToThree.format(1 + fraction)}×`;
  return `${Number(digits) === 0 ? "" : fraction < 0 ? "−" : "+"}${digits}%`;
}

const LONG_MS = 10_000;

/** With its unit, which scales: 9.36 min, and not 561,400 ms. */
export function formatMeasure(value: number, unit: string): string {
  if (unit === "fraction") return `${formatNumber(value * 100)}%`;
  if (unit === "ms" && value >= LONG_MS) return formatMeasure(value / 1000, "s");
  if (unit === "s" && value >= 300) return formatMeasure(value / 60, "min");
  const isWhole = Number.isInteger(value) && !/^(?:ms|s|min)$/.test(unit) && value < 1e12;
  return `${isWhole ? formatLimit(value) : formatNumber(value)} ${unit === "count" ? "" : unit}`.trim();
}

/** For a cell whose heading has the unit. Only a long time brings its own. One with a limit stays in the limit's. */
export function formatUnder(unit: string | undefined, value: Maybe, limits: { limit: number }[] = []): string {
  if (typeof value !== "number") return DASH;
  return unit === "ms" && value >= LONG_MS && limits.length === 0
    ? formatMeasure(value, unit)
    : formatAgainst(value, limits);
}

export function formatScore(value: Maybe): string {
  if (typeof value !== "number") return DASH;
  return Math.abs(value) <= 1 ? value.toFixed(3) : formatNumber(value);
}

export function formatMargin(value: Maybe): string {
  return typeof value === "number" ? `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(3)}` : DASH;
}

/** A value with enough digits to tell it from its limit, so that a reason never says "0.420 is below 0.42". */
export function formatApart(value: number, limit: number, leastDigits: number): string {
  let digits = leastDigits;
  while (digits < 9 && Math.abs(value - limit) > 1e-9 && value.toFixed(digits) === limit.toFixed(digits)) digits++;
  return value.toFixed(digits);
}

/** Past this many digits, a difference is floating point's: 0.1 + 0.2 is at a limit of 0.3, not over it. */
const MEANINGFUL_DIGITS = 12;
const inFull = significant(1, MEANINGFUL_DIGITS);

/** 1 above the limit, −1 below it, and 0 at it. */
export function compareToLimit(value: number, limit: number): number {
  // Rounding is slow, and matters only beside the limit.
  if (Math.abs(value - limit) > Math.abs(limit) / 1000) return Math.sign(value - limit);
  return Math.sign(Number(value.toPrecision(MEANINGFUL_DIGITS)) - Number(limit.toPrecision(MEANINGFUL_DIGITS)));
}

/** A limit is never rounded. */
export function formatLimit(limit: number): string {
  return inFull.format(limit);
}

/** As `formatNumber`, but with as many more digits as it takes to read on its true side of each limit. */
export function formatAgainst(value: number, limits: { limit: number }[]): string {
  const misleads = (text: string): boolean =>
    limits.some(
      ({ limit }) => compareToLimit(Number(text.replaceAll(",", "")), limit) !== compareToLimit(value, limit),
    );
  let text = formatNumber(value);
  for (let digits = 4; digits <= MEANINGFUL_DIGITS && misleads(text); digits++)
    text = significant(1, digits).format(value);
  return text;
}

export function formatDuration(seconds: Maybe): string {
  if (typeof seconds !== "number") return DASH;
  if (seconds < 59.5) return `${upToThree.format(seconds < 10 ? seconds : Math.round(seconds))} s`;
  const parts = (large: number, largeUnit: string, small: number, smallUnit: string): string =>
    small === 0 ? `${large} ${largeUnit}` : `${large} ${largeUnit} ${small} ${smallUnit}`;
  const rounded = Math.round(seconds);
  if (rounded < 3600) return parts(Math.floor(rounded / 60), "min", rounded % 60, "s");
  const minutes = Math.round(seconds / 60);
  return parts(Math.floor(minutes / 60), "h", minutes % 60, "min");
}

export function formatBytes(bytes: number): string {
  const step = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${upToThree.format(bytes / 1000 ** step)} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

/** Always UTC, so that two people who share a link read the same date. */
export function formatDate(time: string | number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function formatTime(time: string | number): string {
  return `${new Date(time).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
