/** Grows a seeded board by copying its rows, since posting a million runs would take hours. */
import { TEAM } from "./organisation";

export type Execute = <Row>(statement: string) => Promise<Row[]>;

const IS_NIGHTLY = `build LIKE 'nightly-%'`;
const renamed = (text: string): string => `replace(${text}, '${TEAM}', 'team' || copy)`;
const idOf = (id: string): string => `left(md5(${id} || copy), 20)`;

/** A copy's nightlies are another team's cases in the same builds. Its releases are earlier ones of the same cases. */
const CHANGES: Record<string, string> = {
  id: idOf("id"),
  uploadId: idOf("id"),
  slot: `'copy'`,
  caseId: `CASE WHEN ${IS_NIGHTLY} THEN ${idOf(`"caseId"`)} ELSE "caseId" END`,
  startedAt: "moved.at",
  position: `CASE WHEN ${IS_NIGHTLY} THEN position ELSE repeat(labels ->> 'startedAt', 2) END`,
  build: "moved.name",
  modelKey: renamed(`"modelKey"`),
  testKey: renamed(`"testKey"`),
  family: renamed("family"),
  search: `replace(replace(${renamed("search")}, id, ${idOf("id")}), build, moved.name)`,
  brief: "brief || labels",
  readings: "(readings::jsonb || labels - 'model')::text",
  detail: "detail || labels",
};

async function copyRuns(execute: Execute, copies: string, seeded: string): Promise<void> {
  const columns = await execute<{ name: string }>(
    `SELECT column_name::text AS name FROM information_schema.columns WHERE table_name = 'Run' ORDER BY ordinal_position`,
  );
  await execute(`
    INSERT INTO "Upload" SELECT ${idOf("id")}, "receivedAt", 'bench', '{}', '{"gateRules": []}', '[]', jsonb_build_object('runIds', ARRAY[${idOf("id")}])
    FROM ${seeded}, ${copies}`);
  await execute(
    `INSERT INTO "Artifact" (sha256, bytes, name) SELECT md5(id || copy) || md5(id), 0, 'copy' FROM ${seeded}, ${copies}`,
  );
  // Night by night, as they would have come, so that a case's runs lie far apart on disk.
  await execute(`
    INSERT INTO "Run" SELECT ${columns.map(({ name }) => CHANGES[name] ?? `"${name}"`).join(", ")}
    FROM ${seeded}, LATERAL (SELECT copy FROM ${copies} WHERE id IS NOT NULL OFFSET 0) copies,
      LATERAL (SELECT CASE WHEN ${IS_NIGHTLY} THEN "startedAt" ELSE "startedAt" - copy * interval '2 days' END AS at,
        CASE WHEN ${IS_NIGHTLY} THEN build ELSE build || '.' || copy END AS name) moved,
      LATERAL (SELECT jsonb_build_object('model', ${renamed("brief ->> 'model'")}, 'test', ${renamed("brief ->> 'test'")}, 'build', moved.name,
        'startedAt', to_char(moved.at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) AS labels) relabelled`);
  await execute(`
    INSERT INTO "Finding" SELECT ${idOf(`"runId"`)}, left(md5(signature || copy), length(signature)), severity, role, leads, message, "startedAt"
    FROM "Finding", ${copies} WHERE "runId" IN (SELECT id FROM ${seeded})`);
}

/** Following them all again would take minutes. Those of the releases are, since their cases have new runs. */
async function copyRegressions(execute: Execute, copies: string): Promise<void> {
  const renamedIds = ["lastGoodId", "recoveredInId", "confirmedInId"].map(
    (key) => `'${key}', ${idOf(`(episode ->> '${key}')`)}`,
  );
  await execute(`
    INSERT INTO "Regression" SELECT ${idOf(`"caseId"`)}, ${idOf(`"firstBadId"`)}, "startedAt", onset, size, "recoveredAt", "runsBefore",
      (SELECT jsonb_agg(jsonb_strip_nulls(episode || jsonb_build_object(${renamedIds.join(", ")}))) FROM jsonb_array_elements(episodes) episode), position,
      "confirmedAt", ARRAY[${idOf(`"firstBadId"`)}], "laterBuilds"
    FROM "Regression", ${copies} WHERE "caseId" IN (SELECT id FROM "Case" WHERE "modelKey" LIKE '${TEAM}-%')`);
  await execute(`
    INSERT INTO "Change" ("caseId", since)
    SELECT id, CASE WHEN "modelKey" LIKE 'team%' THEN '2999' ELSE '' END FROM "Case"`);
}

function listWords(execute: Execute): Promise<unknown> {
  return execute(`
    INSERT INTO "Word" SELECT md5(word), word, date_trunc('day', min("startedAt")), date_trunc('day', max("startedAt"))
    FROM "Run", unnest((string_to_array(search, ' '))[2:]) word GROUP BY word
    ON CONFLICT (id) DO UPDATE SET ("firstDay", "lastDay") = (excluded."firstDay", excluded."lastDay")`);
}

/** Adds copies `from` to `to` of the runs that were stored by `seededAt`. The server summarises them when it starts. */
export async function multiply(execute: Execute, from: number, to: number, seededAt: Date): Promise<void> {
  const copies = `generate_series(${from}, ${to}) copy`;
  const seeded = `(SELECT * FROM "Run" WHERE slot <> 'copy' AND "receivedAt" <= '${seededAt.toISOString()}' ORDER BY "startedAt") seeded`;
  const indexes = await execute<{ name: string; definition: string }>(
    `SELECT indexname::text AS name, indexdef AS definition FROM pg_indexes WHERE tablename = 'Run' AND indexname <> 'Run_pkey'`,
  );
  for (const { name } of indexes) await execute(`DROP INDEX "${name}"`);
  await execute(`
    INSERT INTO "Case" (id, fields, "modelKey", hardware, kind, isl, osl, concurrency, precision, framework)
    SELECT ${idOf("id")}, ${renamed("fields::text")}::jsonb, ${renamed(`"modelKey"`)}, hardware, kind, isl, osl, concurrency, precision, framework
    FROM "Case", ${copies} WHERE "modelKey" LIKE '${TEAM}-%'`);
  const middle = Math.floor((from + to) / 2);
  const halves = [`generate_series(${from}, ${middle}) copy`, `generate_series(${middle + 1}, ${to}) copy`];
  await Promise.all(halves.map((half) => copyRuns(execute, half, seeded)));
  await Promise.all(indexes.map(({ definition }) => execute(definition)));
  await copyRegressions(execute, copies);
  await listWords(execute);
  await execute(`INSERT INTO "Change" (build) SELECT DISTINCT build FROM "Run"`);
  await execute("VACUUM ANALYZE");
  await execute("CHECKPOINT");
}
