import type { AssignedRole } from "@/lib/domain/access/roles";
import { type Db, db, fromJson, lock, transaction } from "@/lib/store/db";
import type { Person as PersonRow } from "@/lib/store/generated/client";

export type StoredPerson = Omit<PersonRow, "assignedRole"> & { assignedRole: AssignedRole | null };

export function toPerson(row: PersonRow): StoredPerson {
  return { ...row, assignedRole: fromJson(row.assignedRole) };
}

export async function allPeople(tx: Db = db()): Promise<StoredPerson[]> {
  return (await tx.person.findMany({ orderBy: [{ name: "asc" }, { id: "asc" }] })).map(toPerson);
}

/** A transaction in which no other can add or change a person, or take a name. */
export function withPeople<T>(work: (tx: Db, people: StoredPerson[]) => Promise<T>): Promise<T> {
  return transaction(async (tx) => {
    await lock(tx, ["people"]);
    return work(tx, await allPeople(tx));
  });
}

export async function savePerson(tx: Db, person: StoredPerson): Promise<void> {
  await tx.person.upsert({ where: { id: person.id }, create: person, update: person });
}

/** Their sessions go too. */
export async function deletePerson(tx: Db, id: string): Promise<void> {
  await tx.person.deleteMany({ where: { id } });
}
