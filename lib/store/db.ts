import { PrismaPg } from "@prisma/adapter-pg";
import type { ClientBase } from "pg";
import { storableDeep } from "@/lib/util/text";
import { type Prisma, PrismaClient } from "./generated/client";
import { CONNECT_MS, watchedSocket } from "./watched-socket";

export type Db = Prisma.TransactionClient;

const shared = globalThis as { stressboardDb?: PrismaClient };

/** Begins a statement that the embedded database plans once. */
export const PREPARED = "/* prepared */ ";

export function isEmbedded(): boolean {
  return Boolean(process.env.STRESSBOARD_EMBEDDED_URL);
}

/** Only here are statements prepared, since a pooler in front of a PostgreSQL server may not allow it. */
function embeddedAdapter(): PrismaPg {
  // It has one backend. A second connection would interleave with the first and get wrong results.
  const pool = { connectionString: process.env.STRESSBOARD_EMBEDDED_URL, max: 1, idleTimeoutMillis: 0 };
  const names = new Map<string, string>();
  function statementNameGenerator({ sql: text }: { sql: string }): string {
    if (!text.startsWith(PREPARED)) return "";
    if (!names.has(text)) names.set(text, `statement ${names.size}`);
    return names.get(text) ?? "";
  }
  // The backend outlives a connection, and would still have its statements.
  const onConnect = (connection: ClientBase): Promise<unknown> => connection.query("DEALLOCATE ALL");
  return new PrismaPg({ ...pool, onConnect }, { statementNameGenerator });
}

function serverAdapter(): PrismaPg {
  return new PrismaPg({
    connectionString: process.env.DATABASE_URL,
    max: 10,
    connectionTimeoutMillis: CONNECT_MS,
    stream: () => watchedSocket(process.env.DATABASE_URL),
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // Compiling a query takes longer than any of ours runs.
    onConnect: (connection) => connection.query("SET jit = off"),
  });
}

function connect(): PrismaClient {
  const adapter = isEmbedded() ? embeddedAdapter() : serverAdapter();
  return new PrismaClient({ adapter, transactionOptions: { maxWait: 120_000, timeout: 300_000 } });
}

function client(): PrismaClient {
  // On globalThis, because the command, the server and in development each route have their own copy of this module.
  shared.stressboardDb ??= connect();
  return shared.stressboardDb;
}

export const db: () => Db = client;

/** Use only `tx` inside: the embedded database's one connection is taken until the work ends. */
export function transaction<T>(work: (tx: Db) => Promise<T>, options?: { timeout: number }): Promise<T> {
  return client().$transaction(work, options);
}

/** Holds the named locks until the transaction ends. They are taken in one order, so two holders cannot deadlock. */
export async function lock(tx: Db, names: string[]): Promise<void> {
  // There, one transaction runs at a time.
  if (isEmbedded()) return;
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(key) FROM (SELECT DISTINCT hashtextextended(name, 0) AS key FROM unnest(${names}::text[]) name ORDER BY 1) keys`;
}

/** Any number of transactions can hold it at once, but none while another holds `lock` of the same name. */
export async function lockShared(tx: Db, name: string): Promise<void> {
  if (!isEmbedded()) await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(hashtextextended(${name}, 0))`;
}

export function toJson(value: unknown): Prisma.InputJsonValue {
  return storableDeep(value) as Prisma.InputJsonValue;
}

/** A JSON column holds only what `toJson` was given for it. */
export function fromJson<T>(value: unknown): T {
  return value as T;
}

export async function ping(): Promise<void> {
  await db().$queryRaw`SELECT 1`;
}
