import { pick, sortBy } from "es-toolkit";
import { chooseCommands, settingsAsYaml } from "@/lib/analysis/explore/reproduction";
import type { RecordedCommand, Reproduction } from "@/lib/domain/explore/reproduction";
import type { Artifact } from "@/lib/domain/runs/run";
import { commandsIn } from "@/lib/formats/text/commands";
import { servingConfig } from "@/lib/formats/trtllm/serving-config";
import { withAllFiles } from "@/lib/services/runs/files";
import { getRun } from "@/lib/services/runs/runs";
import { openArtifact } from "@/lib/store/artifacts/files";
import { createDecoder } from "@/lib/util/encoding";

const MOST_FILES = 24;
/** Data and prose, in which a command would be a quotation. */
const NO_RECORD = /\.(?:jsonl|csv|parquet|md|rst|html|png|svg|ipynb|py)$/i;

/** A command stands at the head of a log, so only the first megabyte is read. */
async function commandsOf({ name, sha256 }: Artifact): Promise<RecordedCommand[]> {
  const file = await openArtifact(sha256);
  if (file.index.blocks.length === 0) return [];
  const text = createDecoder(file.index.encoding)(await file.block(0));
  const whole = file.index.blocks.length > 1 ? text.slice(0, text.lastIndexOf("\n") + 1) : text;
  return commandsIn(whole.replace(/^\ufeff/, "")).map((each) => ({ ...each, file: name }));
}

/** It reads the stored files, so it holds for runs of any release. */
export async function getReproduction(id: string): Promise<Reproduction> {
  const run = await withAllFiles(await getRun(id));
  const kept = run.artifacts.filter(({ droppedAt }) => !droppedAt);
  const searched = sortBy(
    kept.filter(({ name }) => !NO_RECORD.test(name)),
    // The nearest to its results first, and a tool's own record before a console's.
    [({ name }) => -name.split("/").length, ({ name }) => Number(!name.endsWith(".json"))],
  );
  const found = await Promise.all(searched.slice(0, MOST_FILES).map(commandsOf));
  return {
    configFiles: kept
      .filter(({ format }) => format === servingConfig.name)
      .map((each) => pick(each, ["name", "sha256"])),
    settings: settingsAsYaml(run.profile),
    ...chooseCommands(run, found.flat()),
  };
}
