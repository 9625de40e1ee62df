import { parse } from "csv-parse/sync";
import { maxBy } from "es-toolkit";
import { DamagedFile } from "@/lib/formats/format";
import { messageOf } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";

/** A header as the tool wrote it, from one that a person has tidied: `GPU Name` is `gpu_name`. */
export function columnName(cell: string): string {
  return cell.toLowerCase().replace(/[\s-]+/g, "_");
}

/** Rows of trimmed cells. The delimiter is the one in the header, which may stand under a title. */
export function readCsv(text: string, header: RegExp): { rows: string[][]; commaDelimited: boolean } {
  const headerLine = header.exec(text)?.[0] ?? "";
  const delimiter = maxBy([",", ";", "\t", "|"], (candidate) => headerLine.split(candidate).length) ?? ",";
  try {
    const rows: string[][] = parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      ltrim: delimiter !== "\t",
    });
    return {
      rows: rows.map((row) => row.map((cell) => cell.trim())).filter((row) => row.some(Boolean)),
      commaDelimited: delimiter === ",",
    };
  } catch (error) {
    throw new DamagedFile(`its CSV is not valid: ${clip(messageOf(error), 160)}`);
  }
}
