/** Tells a passing fault, after which a retry is safe, from a bug. */

import { isEmbedded } from "@/lib/store/db";
import { diskIsFull, isDataDiskFull } from "@/lib/store/disk-room";
import { errorCode, messageOf, Problem } from "@/lib/util/problem";

const DATABASE_AWAY =
  /^(?:P1001|P1002|P1008|P1017|P2024|P2028|P2034|P2037|08\w{3}|57P0\d|53300|40001|40P01|25006|ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** The driver and Prisma give many of these no code. A read-only database is one that is failing over. */
const DATABASE_AWAY_WORDS =
  /Connection terminated|connection timeout|timeout exceeded when trying to connect|Can't reach database|terminating connection|database system is|DatabaseNotReachable|ConnectionClosed|closed the connection|deadlock detected|not queryable|too many (?:clients|database connections)|connection slots|read-only transaction|could not (?:fsync|write to log)|\.s\.PGSQL|ECONNRESET|EPIPE/i;
const DISK_FULL = /^(?:ENOSPC|EDQUOT|53100)$/;

export async function outageBehind(error: unknown): Promise<Problem | null> {
  const [code, message] = [errorCode(error) ?? "", messageOf(error)];
  if (DISK_FULL.test(code) || /No space left on device|Disk quota exceeded/.test(message)) return diskIsFull();
  if (!DATABASE_AWAY.test(code) && !DATABASE_AWAY_WORDS.test(message)) return null;
  // The embedded database exits when it cannot write its log, and then only the disk tells why.
  if (isEmbedded() && (await isDataDiskFull().catch(() => false))) return diskIsFull();
  return new Problem(503, "The database cannot be reached just now. Send this again shortly; a retry is safe.");
}
