import type { ListEntry } from "@/lib/domain/release/plans";
import { DamagedFile } from "@/lib/formats/format";
import { readTestList } from "@/lib/formats/test-list/list";
import { Problem } from "@/lib/util/problem";

const MOST_ENTRIES = 20_000;

export function readListOrRefuse(text: string): ListEntry[] {
  let entries: ListEntry[];
  try {
    entries = readTestList(text);
  } catch (error) {
    throw error instanceof DamagedFile ? new Problem(422, `The list cannot be read: ${error.message}`) : error;
  }
  if (entries.length === 0) throw new Problem(422, "The list names no test. Send the .txt or .yml file as the body.");
  if (entries.length > MOST_ENTRIES) throw new Problem(413, "The list is past the limit of 20,000 tests.");
  return entries;
}
