/** PostgreSQL refuses a NUL in text, and a lone surrogate in JSON. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

function isStorable(value: unknown): boolean {
  if (typeof value === "string") return !value.includes("\0") && value.isWellFormed();
  if (Array.isArray(value)) return value.every(isStorable);
  return !isRecord(value) || Object.keys(value).every((key) => isStorable(key) && isStorable(value[key]));
}

/** Nearly every value is storable as it is, and is then not copied. */
export function storableDeep<T>(value: T): T {
  if (isStorable(value)) return value;
  if (typeof value === "string") return storable(value) as T;
  if (Array.isArray(value)) return value.map(storableDeep) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), storableDeep(item)])) as T;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.prototype.toString.call(value) === "[object Object]";
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** JSON with sorted keys, so that equal values give equal hashes. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => compareText(a, b))) : item,
  );
}

/** By code unit: the same on every machine, unlike a locale's order. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** For showing: `c8` before `c16`. */
export const compareNaturally: (a: string, b: string) => number = new Intl.Collator("en", { numeric: true }).compare;

export function listInWords(items: string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join("") : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
