import type { Acceptance } from "@/lib/domain/regressions/trends";
import { type Db, db } from "@/lib/store/db";
import { newId } from "@/lib/util/ids";

/** By each of what they list: see `RegressionRank.acceptedAs`. */
export async function acceptancesOf(keys: string[]): Promise<Map<string, Acceptance>> {
  if (keys.length === 0) return new Map();
  const rows = await db().acceptance.findMany({ where: { runIds: { hasSome: keys } }, orderBy: { at: "asc" } });
  return new Map(
    rows.flatMap(({ runIds, by, at, reason, bug }) =>
      runIds.map((id) => [id, { by, at: at.toISOString(), reason, bug }]),
    ),
  );
}

export async function insertAcceptance(
  tx: Db,
  runIds: string[],
  { by, reason, bug }: Omit<Acceptance, "at">,
): Promise<void> {
  await tx.acceptance.create({ data: { id: newId(), runIds, by, reason, bug } });
}

export async function withdrawAcceptances(tx: Db, runIds: string[]): Promise<void> {
  const rows = await tx.acceptance.findMany({ where: { runIds: { hasSome: runIds } } });
  for (const row of rows)
    await tx.acceptance.update({
      where: { id: row.id },
      data: { runIds: row.runIds.filter((id) => !runIds.includes(id)) },
    });
}
