import fs from "node:fs";
import path from "node:path";
import { entriesOf } from "./backups";
import { ROOT } from "./board";

/** The files of a real llama.cpp server under AIPerf, as `interop/record.mjs` made them. */
export const recording = (name: string) =>
  entriesOf(fs.readFileSync(path.join(ROOT, "lib/services/explanation/fixtures", `${name}.tar.gz`)));
