import path from "node:path";
import { fileURLToPath } from "node:url";

/** The command runs from files directly in dist, in a checkout or an installed package alike. */
const root = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "..");

export function installed(...parts: string[]): string {
  return path.join(root, ...parts);
}
