import fs from "node:fs";
import pg from "pg";
import Postgrator from "postgrator";
import { newTokenSecret } from "@/lib/domain/access/token-secret";
import { newId, sha256 } from "@/lib/util/ids";
import { errorCode, messageOf, Problem } from "@/lib/util/problem";
import { CONNECT_MS } from "./watched-socket";

const MIGRATION_LOCK = 1;

export function latestSchema(migrationsFolder: string): number {
  return Math.max(...fs.readdirSync(migrationsFolder).map((name) => Number.parseInt(name, 10) || 0));
}

async function connect(url: string): Promise<pg.Client> {
  if (!/^postgres(?:ql)?:\/\//.test(url) || !URL.canParse(url.replace("@/", "@localhost/")))
    throw new Problem(500, "DATABASE_URL must look like postgresql://user:password@host:5432/database.");
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_MS });
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    throw new Problem(
      503,
      `Cannot use the PostgreSQL database at ${client.host}:${client.port} (${messageOf(error) || errorCode(error)}), so check DATABASE_URL and that the server is up.`,
    );
  }
}

/** Makes an admin token if there is no live one, so that a board can never be locked out. */
async function firstToken(client: pg.Client): Promise<string | null> {
  const secret = newTokenSecret();
  const { rowCount } = await client.query(
    `INSERT INTO "Token" (id, name, role, hash, "createdAt") SELECT $1, 'admin', 'admin', $2, now() AT TIME ZONE 'UTC'
     WHERE NOT EXISTS (SELECT 1 FROM "Token" WHERE role = 'admin' AND "revokedAt" IS NULL
       AND ("expiresAt" IS NULL OR "expiresAt" > now() AT TIME ZONE 'UTC'))`,
    [newId(), sha256(secret)],
  );
  return rowCount ? secret : null;
}

/** Migrates in one transaction under a lock, so that of servers starting together one does it. */
export async function prepareDatabase(
  url: string,
  migrationsFolder: string,
  wantsToken: boolean,
): Promise<{ adminToken: string | null }> {
  const client = await connect(url);
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    const migrationPattern = `${migrationsFolder.replaceAll("\\", "/").replace(/[*?[\]{}()]/g, "\\$&")}/*.sql`;
    const migrator = new Postgrator({
      driver: "pg",
      migrationPattern,
      newline: "LF",
      execQuery: (query) => client.query(query),
    });
    if ((await migrator.getDatabaseVersion()) > (await migrator.getMaxVersion()))
      throw new Problem(500, "This data was written by a newer Stressboard, so upgrade before opening it.");
    await migrator.migrate();
    const adminToken = wantsToken ? await firstToken(client) : null;
    await client.query("COMMIT");
    return { adminToken };
  } finally {
    await client.end();
  }
}
