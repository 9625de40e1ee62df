import { db, lock, transaction } from "@/lib/store/db";

/** Resolves to the new row's id, or to null if there are already `most` since that time. */
export function insertFailedSignIn(since: Date, most: number): Promise<number | null> {
  return transaction(async (tx) => {
    await lock(tx, ["failed sign-ins"]);
    await tx.failedSignIn.deleteMany({ where: { at: { lt: since } } });
    if ((await tx.failedSignIn.count()) >= most) return null;
    return (await tx.failedSignIn.create({ data: { at: new Date() } })).id;
  });
}

export async function deleteFailedSignIn(id: number): Promise<void> {
  await db().failedSignIn.deleteMany({ where: { id } });
}
