/** Slows the guessing of tokens, without letting a guesser or a job with a stale token lock the others out. */
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { deleteFailedSignIn, insertFailedSignIn } from "@/lib/store/access/failed-sign-ins";
import { sha256 } from "@/lib/util/ids";
import { Problem } from "@/lib/util/problem";
import { holderOfToken, type TokenHolder } from "./tokens";

/** A token this long is always checked, since it cannot be guessed. The board's own are 47 characters. */
const UNGUESSABLE_LENGTH = 20;
const MINUTE_MS = 60_000;

/** Resolves to what takes the failure back, or to null at the limit. */
type CountFailure = () => Promise<(() => unknown) | null>;

async function attempt(secret: string, countFailure: CountFailure): Promise<TokenHolder | null> {
  const canBeGuessed = secret.length < UNGUESSABLE_LENGTH;
  const holder = canBeGuessed ? null : await holderOfToken(secret);
  if (holder) return holder;
  // A guess is counted before it is checked, or a burst would all be checked before the first had failed.
  const takeBack = await countFailure();
  if (!takeBack)
    throw new Problem(429, `Sign-in is paused at ${describeLimit("failedSignIns")}. Try again in a minute.`);
  const user = canBeGuessed ? await holderOfToken(secret) : null;
  if (user) await takeBack();
  return user;
}

const shared = globalThis as { stressboardWrongTokens?: Map<string, number> };

/** Counted in memory, since every request comes this way. A token sent again and again is stale, and counts once. */
export function bearerOf(secret: string): Promise<TokenHolder | null> {
  return attempt(secret, async () => {
    shared.stressboardWrongTokens ??= new Map();
    const [recent, hash] = [shared.stressboardWrongTokens, sha256(secret)];
    for (const [earlier, time] of recent) if (time < Date.now() - MINUTE_MS) recent.delete(earlier);
    if (recent.size >= limitOf("failedSignIns") && !recent.has(hash)) return null;
    recent.set(hash, Date.now());
    return () => recent.delete(hash);
  });
}

export async function checkSignIn(secret: string): Promise<TokenHolder> {
  const user = await attempt(secret, async () => {
    const id = await insertFailedSignIn(new Date(Date.now() - MINUTE_MS), limitOf("failedSignIns"));
    return id === null ? null : () => deleteFailedSignIn(id);
  });
  if (!user) throw new Problem(401, "That token is not valid, or was revoked.");
  return user;
}
