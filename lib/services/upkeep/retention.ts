import { chunk, sum, sumBy } from "es-toolkit";
import { SAMPLES_FORMAT } from "@/lib/domain/samples/marks";
import { configuredRetention } from "@/lib/domain/upkeep/retention";
import type { Pruned, Retention } from "@/lib/domain/upkeep/upkeep";
import { log } from "@/lib/services/log";
import { metrics } from "@/lib/services/metrics";
import { marksOf } from "@/lib/services/samples/marks";
import { recordAudit } from "@/lib/store/access/audit";
import { artifactsAfter } from "@/lib/store/artifacts/rows";
import { db } from "@/lib/store/db";
import { countDecisions } from "@/lib/store/release/decisions";
import { bulkyUsesAfter, decidedOn, eraseDropped, markDropped } from "@/lib/store/upkeep/retention";
import { DAY_MS, formatBytes, plural } from "@/lib/util/display";

/** Logs, per-request records, telemetry and what could not be unpacked. Any other format holds results, and is kept. */
const BULK = /(?:^|-)(?:log|output|records|samples|telemetry|inputs|timeslices|server-metrics|warmup|archive)$/;
/** A sweep that was cut off leaves files marked but not erased, so later ones erase these again. */
const ERASED_AGAIN_MS = 3 * DAY_MS;

async function* pagesOf<T>(after: (cursor: string) => Promise<T[]>, keyOf: (row: T) => string): AsyncGenerator<T> {
  for (let rows = await after(""), last = rows.at(-1); last; rows = await after(keyOf(last)), last = rows.at(-1))
    yield* rows;
}

/** Sizes by hash. One file can be in many uploads, and any of them can be the reason to keep it. */
async function droppable({ minBytes, dryRun }: Retention, cutoff: Date): Promise<Map<string, number>> {
  const old = new Map<string, number>();
  for await (const { sha256, bytes, createdAt, droppedAt } of pagesOf(
    (cursor) => artifactsAfter(cursor, 2000),
    (row) => row.sha256,
  )) {
    if (!droppedAt && bytes >= minBytes && createdAt < cutoff) old.set(sha256, bytes);
    if (droppedAt && !dryRun && Date.now() - droppedAt.getTime() < ERASED_AGAIN_MS) await eraseDropped(sha256);
  }
  if (old.size === 0) return old;
  const { runIds, uploadIds } = await decidedOn();
  for await (const { id, lateFor, receivedAt, files } of pagesOf(
    (cursor) => bulkyUsesAfter(cursor, minBytes),
    (row) => row.id,
  )) {
    const needed = receivedAt >= cutoff || uploadIds.has(id) || runIds.has(lateFor ?? "");
    for (const { sha256, formats } of files) if (needed || formats.some((name) => !BULK.test(name))) old.delete(sha256);
    // A comparison must say the same without the file, so which answers were right is noted first.
    const samples = files.filter(({ sha256, formats }) => old.has(sha256) && formats.includes(SAMPLES_FORMAT));
    if (!dryRun) await marksOf(samples.map(({ sha256 }) => sha256));
  }
  return old;
}

/** Drops old bulky files. Runs keep their numbers, findings and verdicts. It is safe on several servers at once. */
export async function prune(retention: Retention, by: string): Promise<Pruned> {
  const cutoff = new Date(Date.now() - retention.days * DAY_MS);
  const pruned = { dropped: 0, bytes: 0 };
  for (let overtaken = true; overtaken; ) {
    const [decisions, sizes] = [await countDecisions(), await droppable(retention, cutoff)];
    if (retention.dryRun) return { dropped: sizes.size, bytes: sum([...sizes.values()]) };
    overtaken = false;
    for (const batch of chunk([...sizes.keys()], 100)) {
      const marked = await markDropped(batch, cutoff, decisions);
      overtaken = marked === null;
      if (!marked) break;
      for (const sha256 of marked) await eraseDropped(sha256);
      pruned.dropped += marked.length;
      pruned.bytes += sumBy(marked, (sha256) => sizes.get(sha256) ?? 0);
    }
  }
  metrics.droppedArtifacts.inc(pruned.dropped);
  const detail = `${plural(pruned.dropped, "file")}, ${formatBytes(pruned.bytes)} in all, older than ${retention.days} days`;
  if (pruned.dropped > 0) await recordAudit(db(), { by, action: "artifacts.dropped", subject: "board", detail });
  return pruned;
}

const next = { sweep: 0 };

/** Soon after the start and then daily, where retention is turned on. */
export async function pruneIfDue(): Promise<void> {
  const retention = configuredRetention();
  if (!retention || Date.now() < next.sweep) return;
  // A sweep that fails is tried again in an hour.
  next.sweep = Date.now() + DAY_MS / 24;
  log.info(await prune(retention, "retention"), "old files dropped");
  next.sweep = Date.now() + DAY_MS;
}
