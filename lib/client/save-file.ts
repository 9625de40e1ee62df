export function saveFile(name: string, content: Blob): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

/** Text never becomes a formula. */
export async function saveCsv(name: string, rows: Record<string, unknown>[]): Promise<void> {
  const { stringify } = await import("csv-stringify/browser/esm/sync");
  // Given objects, the library would read a name such as `ttft.p99` as a path.
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const table = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  const text = stringify(table, { escape_formulas: true, bom: true, cast: { boolean: String } });
  saveFile(name, new Blob([text], { type: "text/csv" }));
}
