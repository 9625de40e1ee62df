import type { SignOff, SignOffRow } from "@/lib/domain/release/sign-off";
import { type Db, db, fromJson, toJson } from "@/lib/store/db";

function withTime<T extends SignOffRow>(row: { at: Date }): T {
  return fromJson({ ...row, at: row.at.toISOString() });
}

export async function listSignOffs(build: string | undefined): Promise<SignOffRow[]> {
  const rows = await db().signOff.findMany({ where: { build }, omit: { comparison: true }, orderBy: { at: "desc" } });
  return rows.map((row) => withTime(row));
}

export async function findSignOff(id: string): Promise<SignOff | null> {
  const row = await db().signOff.findUnique({ where: { id } });
  return row && withTime<SignOff>(row);
}

export async function insertSignOff(tx: Db, signOff: SignOff): Promise<void> {
  await tx.signOff.createMany({ data: { ...signOff, comparison: toJson(signOff.comparison) } });
}
