/** A person's sign-in, in its two halves. Any server can take either, since the browser holds what joins them. */
import { identityOf } from "@/lib/domain/access/claims";
import { configuredProvider, type Provider } from "@/lib/domain/access/provider";
import type { SignInFailure } from "@/lib/domain/access/sign-in-failures";
import { log } from "@/lib/services/log";
import { orNotFound } from "@/lib/util/problem";
import { clip } from "@/lib/util/text";
import type { Checks } from "./openid";
import { notePerson } from "./people";
import { type Browser, type StartedSession, startSession } from "./sessions";

type OrFailure<T> = T | { failure: SignInFailure };

function failed(failure: SignInFailure, cause: string): { failure: SignInFailure } {
  log.warn({ failure, cause: clip(cause, 1000) }, "a sign-in failed");
  return { failure };
}

async function askProvider<T>(ask: (openid: typeof import("./openid")) => Promise<T>): Promise<OrFailure<T>> {
  const openid = await import("./openid");
  return ask(openid).catch((error: unknown) => failed(openid.failureOf(error), openid.causeOf(error)));
}

const requireProvider = (): Provider =>
  orNotFound(
    configuredProvider(),
    "OpenID provider on this board. Sign in with a token, or set STRESSBOARD_OIDC_ISSUER",
  );

export function beginSignIn(
  callbackUrl: string,
  askAgain: boolean,
): Promise<OrFailure<{ url: string; checks: Checks }>> {
  const provider = requireProvider();
  return askProvider((openid) => openid.authorizationRequest(provider, callbackUrl, askAgain));
}

/** `checks` is null where this browser began no sign-in with the answer's state. */
export async function finishSignIn(
  answer: URL,
  checks: Checks | null,
  browser: Browser,
): Promise<OrFailure<StartedSession>> {
  const provider = requireProvider();
  if (!checks) return failed("stale", `the browser has no cookie for this state at ${answer.origin}`);
  const identity = await askProvider(async (openid) =>
    identityOf(await openid.claimsFrom(provider, answer, checks), provider),
  );
  if ("failure" in identity) return identity;
  const { id, name, role } = await notePerson(identity, provider);
  if (!role) return failed("no-role", `${name} has no role`);
  log.info({ person: name, role }, "signed in");
  return startSession({ personId: id }, browser);
}
