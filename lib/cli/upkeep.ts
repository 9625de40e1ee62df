import { type DamagedArtifact, prunedSchema, type Verified, verifiedSchema } from "@/lib/domain/upkeep/upkeep";
import { formatBytes, plural } from "@/lib/util/display";
import { printable } from "@/lib/util/printable";
import { Problem } from "@/lib/util/problem";
import { parseQuantity } from "@/lib/util/quantity";
import { type ClientOptions, call, jsonBody } from "./client";
import { EXIT } from "./exit-status";
import { note, printJson } from "./terminal";

/** Prints the outcome. Any damaged file is named, and makes the command fail. */
export function conclude(outcome: { damaged: DamagedArtifact[] }, sentence: string, { json }: ClientOptions): void {
  const { damaged } = outcome;
  if (damaged.length > 0) process.exitCode = EXIT.fail;
  if (json) return printJson(outcome);
  for (const { sha256, name, problem } of damaged) console.log(printable(`${sha256}  ${name}: ${problem}`));
  console.log(
    printable(sentence + (damaged.length > 0 ? ` ${plural(damaged.length, "file is", "files are")} damaged.` : "")),
  );
}

export async function verify(options: ClientOptions): Promise<void> {
  const total: Omit<Verified, "nextCursor"> = { checked: 0, bytes: 0, dropped: 0, damaged: [] };
  let cursor: string | undefined;
  do {
    const body = jsonBody({ cursor });
    const batch = await call(options, { method: "POST", route: "/verify", body, answer: verifiedSchema });
    for (const count of ["checked", "bytes", "dropped"] as const) total[count] += batch[count];
    total.damaged.push(...batch.damaged);
    cursor = batch.nextCursor ?? undefined;
    if (cursor) note(`${plural(total.checked, "file")} so far…`);
  } while (cursor);
  const dropped = total.dropped > 0 ? ` Retention has dropped ${plural(total.dropped, "other")}.` : "";
  const intact = total.damaged.length === 0 ? " None is damaged." : "";
  conclude(total, `Checked ${plural(total.checked, "file")}, ${formatBytes(total.bytes)}.${dropped}${intact}`, options);
}

export async function prune(options: ClientOptions & { days: string; minBytes: string; dryRun?: true }): Promise<void> {
  const [days, minBytes] = [Number(options.days), parseQuantity(options.minBytes)];
  if (Number.isNaN(days + minBytes))
    throw new Problem(422, "--days must be a number, and --min-bytes a size like 10MB.");
  const body = jsonBody({ days, minBytes, dryRun: options.dryRun });
  const pruned = await call(options, { method: "POST", route: "/prune", body, answer: prunedSchema });
  if (options.json) return printJson(pruned);
  const amount = `${plural(pruned.dropped, "file")}, ${formatBytes(pruned.bytes)} as posted`;
  console.log(`${options.dryRun ? "Would drop" : "Dropped"} ${amount}.`);
}
