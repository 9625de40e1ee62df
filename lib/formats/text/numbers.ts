import { DamagedFile } from "@/lib/formats/format";
import { clip } from "@/lib/util/text";

const PRINTED = /^[+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d*)?(?:e[+-]?\d+)?$/i;

/** A number as a tool prints it, perhaps with thousands commas. `N/A`, a blank and a placeholder are undefined. */
export function printedNumber(text: string | undefined): number | undefined {
  const trimmed = text?.trim() ?? "";
  const value = PRINTED.test(trimmed) ? Number(trimmed.replaceAll(",", "")) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** A request count. One that is negative or fractional means that the file is wrong. */
export function checkedCount(value: number | undefined, label: string): number | undefined {
  if (value !== undefined && (!Number.isInteger(value) || value < 0 || value >= 2 ** 31))
    throw new DamagedFile(`its ${label} is ${value}, which is not a count`);
  return value;
}

const NUMERIC = /^[+-]?[\d.,]*\d[\d.,]*(?:e[+-]?\d+)?$/i;
const compact = (cell: string): string => cell.replace(/[\s'’]/g, "").replace("−", "-");

/** The decimal mark that a cell proves. `1,024` proves neither. */
function provenMark(cell: string): "." | "," | null {
  const digits = cell.replace(/^[+-]|e.*$/gi, "");
  const last = digits.match(/[.,]/g)?.at(-1) as "." | "," | undefined;
  if (!last) return null;
  const other = last === "." ? "," : ".";
  if (digits.includes(other)) return last;
  if (digits.indexOf(last) !== digits.lastIndexOf(last)) return other;
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) ? null : last;
}

/**
 * Reads the numbers of a table that a spreadsheet may have saved in any locale. The decimal mark is decided once,
 * from all the cells.
 */
export function cellReader(cells: string[], commaDelimited: boolean): (cell: string | undefined) => number | undefined {
  const numeric = cells.map(compact).filter((cell) => NUMERIC.test(cell));
  const [point, comma] = [".", ","].map((mark) => numeric.find((cell) => provenMark(cell) === mark));
  if (point && comma)
    throw new DamagedFile(
      `it has both decimal points (${clip(point, 30)}) and decimal commas (${clip(comma, 30)}); save it with one kind`,
    );
  const unclear = point || comma || commaDelimited ? undefined : numeric.find((cell) => /[.,]/.test(cell));
  if (unclear)
    throw new DamagedFile(
      `nothing tells whether ${unclear} has a decimal mark or a thousands separator; save it without thousands separators`,
    );
  return (cell) => {
    const text = compact(cell ?? "");
    if (/^(?:|n\/?a|#n\/a|nan|none|null|-?inf(?:inity)?|[-–—])$/i.test(text)) return undefined;
    const value = NUMERIC.test(text)
      ? Number(comma ? text.replaceAll(".", "").replace(",", ".") : text.replaceAll(",", ""))
      : Number.NaN;
    if (!Number.isFinite(value)) throw new DamagedFile(`"${clip(cell ?? "", 40)}" stands where a number should`);
    return value;
  };
}
