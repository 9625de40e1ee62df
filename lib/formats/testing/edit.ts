import { set } from "es-toolkit/compat";
import { FIXTURES } from "./fixtures";

/** A JSON fixture with other values at some dotted paths. `undefined` takes one out. */
export function edited(fixture: string, changes: Record<string, unknown> = {}): string {
  const document = JSON.parse(FIXTURES[fixture] ?? "");
  for (const [path, value] of Object.entries(changes)) set(document, path.split("."), value);
  return JSON.stringify(document);
}
