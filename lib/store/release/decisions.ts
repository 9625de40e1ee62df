/** Baselines and sign-offs, as what holds a run: retention keeps its files, and it cannot be deleted. */
import { sql } from "kysely";
import { type Db, db } from "@/lib/store/db";
import { firstOf, listOf, query, rowsOf } from "@/lib/store/query";
import { Problem } from "@/lib/util/problem";

/** Neither a revision nor a sign-off is ever changed or deleted, so this changes whenever what they rest on does. */
export async function countDecisions(tx: Db = db()): Promise<number> {
  return (await tx.baselineRevision.count()) + (await tx.signOff.count());
}

/** Whether there has been none since they were counted. There is then none until the transaction ends. */
export async function holdDecisions(tx: Db, counted: number): Promise<boolean> {
  await tx.$executeRaw`LOCK "SignOff", "BaselineRevision" IN SHARE MODE`;
  return (await countDecisions(tx)) === counted;
}

/** Call it after storing a decision, which waits for any deletion under way. */
export async function refuseIfDeleted(tx: Db, runIds: string[]): Promise<void> {
  const gone = await firstOf(
    query
      .selectFrom(listOf(runIds).as("given"))
      .select("value")
      .where(({ not, exists, selectFrom }) => not(exists(selectFrom("Run").select("id").whereRef("id", "=", "value"))))
      .limit(1),
    tx,
  );
  if (gone) throw new Problem(409, `Run ${gone.value} was deleted just now. Look at the runs, and try again.`);
}

function runsInBaseline(name: string, revision: number) {
  return query
    .selectFrom("BaselineRevision")
    .select(sql<string | null>`jsonb_array_elements(runs || "leftOut") ->> 'id'`.as("id"))
    .where("name", "=", name)
    .where("revision", "=", revision);
}

function runsSignedOff(id: string, build: string) {
  const paths = ["$.cases[*].baseRunIds[*]", "$.cases[*].headRunIds[*]", "$.coverage.tests[*].runId"];
  return query
    .selectFrom("SignOff")
    .crossJoin(listOf(paths).as("paths"))
    .select(sql<string | null>`jsonb_path_query(comparison, paths.value::jsonpath) #>> '{}'`.as("id"))
    .where("id", "=", id)
    .union(query.selectFrom("Run").select("id").where("build", "=", build));
}

/** Each revision of each baseline with its runs, and each sign-off with those of its comparison and its build. */
export async function* decisions(): AsyncGenerator<{ name: string; runIds: string[] }> {
  const idsOf = (rows: { id: string | null }[]): string[] => rows.flatMap(({ id }) => id ?? []);
  for (const { name, revision } of await db().baselineRevision.findMany({ select: { name: true, revision: true } }))
    yield { name: `baseline ${name}`, runIds: idsOf(await rowsOf(runsInBaseline(name, revision))) };
  for (const { id, build } of await db().signOff.findMany({ select: { id: true, build: true } }))
    yield { name: `the sign-off of build ${build}`, runIds: idsOf(await rowsOf(runsSignedOff(id, build))) };
}
