import { z } from "zod";
import { type Db, isEmbedded, transaction } from "@/lib/store/db";
import { identifier, rowAsJson, schemaVersion, type Table, tablesOf } from "./catalog";
import { withEmbeddedSnapshot } from "./embedded-snapshot";
import { FIRST_PAGE_ROWS, nextPageRows, type Snapshot } from "./pages";

/** The longest that a timer can wait. */
export const NO_TIMEOUT = { timeout: 2 ** 31 - 1 };

const linesSchema = z.array(z.object({ line: z.string() }));

async function* fromCursor(tx: Db, table: Table): AsyncGenerator<string[]> {
  await tx.$executeRawUnsafe(
    `DECLARE backup NO SCROLL CURSOR FOR SELECT ${rowAsJson(table)} AS line FROM ${identifier(table.name)}`,
  );
  for (let count = FIRST_PAGE_ROWS; ; ) {
    const rows = linesSchema.parse(await tx.$queryRawUnsafe(`FETCH ${count} FROM backup`)).map(({ line }) => line);
    yield rows;
    if (rows.length < count) break;
    count = nextPageRows(count, rows);
  }
  await tx.$executeRawUnsafe("CLOSE backup");
}

/** Reads every table as it stood at one moment, while others go on writing. */
export function withSnapshot<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
  if (isEmbedded()) return withEmbeddedSnapshot(work);
  return transaction(async (tx) => {
    await tx.$executeRawUnsafe("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    const [version, tables] = [await schemaVersion(tx), await tablesOf(tx)];
    // A newer server's migration then waits, where it could otherwise rewrite a table that is still to be read.
    await tx.$executeRawUnsafe(`LOCK ${tables.map(({ name }) => identifier(name)).join(", ")} IN ACCESS SHARE MODE`);
    return work({ version, tables, pages: (table) => fromCursor(tx, table) });
  }, NO_TIMEOUT);
}
