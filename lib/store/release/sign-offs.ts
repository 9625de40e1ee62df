import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import { PROBLEMS } from "@/lib/domain/release/constants";
import { type SignOff, type SignOffRow, signOffRowSchema } from "@/lib/domain/release/sign-off";
import { type Db, db, fromJson, toJson } from "@/lib/store/db";

const toRow = (row: { at: Date }): SignOffRow => signOffRowSchema.parse({ ...row, at: row.at.toISOString() });

/** Before schema 006 a case had only its status, and a waiver excused anything. */
function completed(each: ComparedCase): ComparedCase {
  return {
    ...each,
    problems: each.problems ?? PROBLEMS.filter((kind) => kind === each.status),
    sharesCase: each.sharesCase ?? false,
    waiver: each.waiver && { ...each.waiver, covers: each.waiver.covers ?? [...PROBLEMS] },
  };
}

export async function listSignOffs(build: string | undefined): Promise<SignOffRow[]> {
  const rows = await db().signOff.findMany({ where: { build }, omit: { comparison: true }, orderBy: { at: "desc" } });
  return rows.map(toRow);
}

export async function findSignOff(id: string): Promise<SignOff | null> {
  const row = await db().signOff.findUnique({ where: { id } });
  if (!row) return null;
  const comparison = fromJson<Comparison>(row.comparison);
  return { ...toRow(row), comparison: { ...comparison, cases: comparison.cases.map(completed) } };
}

export async function insertSignOff(tx: Db, signOff: SignOff): Promise<void> {
  await tx.signOff.createMany({ data: { ...signOff, comparison: toJson(signOff.comparison) } });
}
