import type { Fields } from "@/lib/domain/runs/fields";
import { completeTime, readFields } from "@/lib/domain/runs/read-fields";
import { DamagedFile } from "@/lib/formats/format";
import { wallClock } from "@/lib/formats/text/time";
import { isProblem } from "@/lib/util/problem";
import { unitNamed } from "./header";

/** Undefined for a cell that says nothing, and NaN for one that is no number. */
export type NumberReader = (cell: string) => number | undefined;

export const isBlank = (cell: string): boolean => /^(?:|n\/?a|#n\/a|nan|none|null|-?inf(?:inity)?|[-–—])$/i.test(cell);

/** `1.2 s` is a number and a unit. */
export function splitUnit(typed: string): { number: string; unit?: string } {
  const cell = typed.normalize("NFKC");
  const [, number, rest] = /^([+-]?[\d.,' ]{0,30}\d)\s*([a-zµμ%][a-z/ ]{0,20})$/i.exec(cell) ?? [];
  const unit = rest && unitNamed(rest);
  return number && unit ? { number, unit } : { number: cell };
}

/** In any locale. Which mark is the decimal one is settled for the whole table. */
export const looksNumeric = (cell: string): boolean =>
  /^[+−-]?[.,]?\d[\d.,\s'’]*(?:e[+-]?\d+)?$/i.test(splitUnit(cell).number);

export function orNaN(read: (cell: string) => number | undefined): NumberReader {
  return (cell) => {
    try {
      return read(cell.normalize("NFKC"));
    } catch (error) {
      if (error instanceof DamagedFile) return Number.NaN;
      throw error;
    }
  };
}

const NUMERIC_FIELDS =
  /^(?:gpus|isl|osl|concurrency|requestRate|plannedRequests|min[A-Z].*|max[A-Z].*|accuracyThreshold)$/;
export const isNumericField = (name: string): boolean => NUMERIC_FIELDS.test(name);

/** A cell as a field of the board, or null if it cannot be one. */
export function asField(name: string, cell: string, number: NumberReader): Fields | null {
  const compact = name === "startedAt" && completeTime(cell) === cell ? wallClock(cell) : undefined;
  const value = isNumericField(name) ? number(cell) : compact ? new Date(compact).toISOString() : cell;
  // Tools write 0 or -1 for a load with no limit.
  if ((name === "concurrency" || name === "requestRate") && (value === 0 || value === -1)) return {};
  // A column named `gpu` may hold a count or an index.
  if (name === "hardware" && /^[\d\s,]{1,3}$|^cuda/.test(cell)) return null;
  try {
    return readFields([[name, value]]).fields;
  } catch (error) {
    if (isProblem(error)) return null;
    throw error;
  }
}
