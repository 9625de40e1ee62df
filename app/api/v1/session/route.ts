import { z } from "zod";
import { configuredProvider } from "@/lib/domain/access/provider";
import { type Caller, type Session, sessionSchema } from "@/lib/domain/access/sessions";
import { longText } from "@/lib/domain/runs/fields";
import { browserOf, callerOf, readsAreOpen, sessionCookies, tokenInCookie } from "@/lib/http/auth";
import { checkSameOrigin, originOf } from "@/lib/http/origin";
import { route } from "@/lib/http/route";
import { SIGN_IN_PATH } from "@/lib/http/sign-in";
import { bearerOf, checkSignIn } from "@/lib/services/access/guesses";
import { endSession, startTokenSession } from "@/lib/services/access/sessions";
import type { TokenHolder } from "@/lib/services/access/tokens";
import { isProblem } from "@/lib/util/problem";

function sessionOf(request: Request, caller: Caller | null): Session {
  const provider = configuredProvider();
  return {
    user: caller && { name: caller.name, role: caller.role },
    readsOpen: readsAreOpen(),
    provider: provider && { name: provider.name, url: originOf(request) + SIGN_IN_PATH },
  };
}

async function signInAs(request: Request, holder: TokenHolder): Promise<Response> {
  const headers = sessionCookies(request, await startTokenSession(holder, browserOf(request)));
  return Response.json(sessionOf(request, holder), { headers });
}

function nobodyIfExpired(error: unknown): null {
  if (isProblem(error) && error.status === 401) return null;
  throw error;
}

export const GET = route(
  { summary: "Who is signed in", role: "open", response: sessionSchema },
  async ({ request }) => {
    const token = tokenInCookie(request);
    if (!token) return sessionOf(request, await callerOf(request).catch(nobodyIfExpired));
    // Every page asks this, so a cookie of the first release becomes a session at its next visit.
    const holder = await bearerOf(token).catch(nobodyIfExpired);
    return holder
      ? signInAs(request, holder)
      : Response.json(sessionOf(request, null), { headers: sessionCookies(request, null) });
  },
);

export const POST = route(
  {
    summary: "Sign a browser in with a token",
    role: "open",
    body: z.strictObject({ token: longText }),
    response: sessionSchema,
  },
  async ({ request, body }) => {
    if (request.headers.has("origin")) checkSameOrigin(request);
    return signInAs(request, await checkSignIn(body.token));
  },
);

export const DELETE = route({ summary: "Sign out", role: "open" }, async ({ request }) => {
  await endSession(browserOf(request));
  return new Response(null, { status: 204, headers: sessionCookies(request, null) });
});
