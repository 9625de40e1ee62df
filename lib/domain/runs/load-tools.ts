import { uniq } from "es-toolkit";
import { isPresent } from "@/lib/util/collections";
import { listInWords } from "@/lib/util/text";

/** What a chart must say if its runs came from several load tools. */
export function loadToolsNote(runs: ({ loadTool?: string | null } | undefined)[]): string | null {
  const tools = uniq(runs.map((run) => run?.loadTool).filter(isPresent)).sort();
  return tools.length > 1
    ? `These runs come from ${listInWords(tools)}. Load tools differ in how they send requests and count tokens.`
    : null;
}
