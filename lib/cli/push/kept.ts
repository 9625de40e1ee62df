import fs from "node:fs";
import { z } from "zod";
import { messageOf, Problem } from "@/lib/util/problem";
import type { LocalFile } from "./files";

/** The pytest plugin keeps what it could not send as NAME.stressboard.json, with an upload's files beside it. */
const ENTRY = /\.stressboard\.json$/;
const LEFTOVER = /\.stressboard\.(?:json|tar\.gz|part)$/;

const plannedSchema = z.object({
  build: z.string(),
  hardware: z.string().nullable(),
  branch: z.string().nullish(),
  tests: z.array(z.string()),
});
const entrySchema = z.union([
  z.object({ planned: plannedSchema }),
  z.object({ fields: z.record(z.string(), z.string()) }),
]);

export type Planned = z.infer<typeof plannedSchema>;

export interface LocalUpload {
  files: LocalFile[];
  fields: Record<string, string>;
}

function readEntry({ file }: LocalFile): z.infer<typeof entrySchema> {
  try {
    return entrySchema.parse(JSON.parse(fs.readFileSync(file, "utf8")));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "its shape is wrong" : messageOf(error);
    throw new Problem(422, `${file} is not an upload that the pytest plugin kept: ${cause}.`);
  }
}

/** Sorts the plugin's kept uploads from the other files. Each goes as its own post, as the plugin would send it. */
export function separateKept(files: LocalFile[]): { plans: Planned[]; kept: LocalUpload[]; rest: LocalFile[] } {
  const [plans, kept]: [Planned[], LocalUpload[]] = [[], []];
  const byName = new Map(files.map((file) => [file.name, file]));
  for (const file of files.filter(({ name }) => ENTRY.test(name))) {
    const entry = readEntry(file);
    const archive = byName.get(file.name.replace(ENTRY, ".stressboard.tar.gz"));
    if ("planned" in entry) plans.push(entry.planned);
    else if (archive) kept.push({ fields: entry.fields, files: [{ ...archive, name: "results.tar.gz", named: true }] });
    else throw new Problem(422, `${file.file} has lost the archive that was beside it. Push their whole folder.`);
  }
  return { plans, kept, rest: files.filter(({ name }) => !LEFTOVER.test(name)) };
}
