import fs from "node:fs";
import path from "node:path";

const FORMATS = path.resolve(import.meta.dirname, "..");

/** Every `lib/formats/TOOL/fixtures/FORMAT.*` file by its name. Server logs have tests of their own. */
export const FIXTURES: Record<string, string> = Object.fromEntries(
  fs
    .readdirSync(FORMATS, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(path.dirname(file)) === "fixtures" && !file.startsWith("server-log"))
    .sort()
    .map((file) => [path.basename(file), fs.readFileSync(path.join(FORMATS, file), "utf8")]),
);
