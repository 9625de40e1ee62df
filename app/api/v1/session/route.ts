import { z } from "zod";
import { sessionSchema } from "@/lib/domain/access/tokens";
import { longText } from "@/lib/domain/runs/fields";
import { readsAreOpen, sessionCookie, userOf } from "@/lib/http/auth";
import { checkSameOrigin } from "@/lib/http/origin";
import { route } from "@/lib/http/route";
import { signIn } from "@/lib/services/access/guesses";

export const GET = route(
  { summary: "Who is signed in", role: "open", response: sessionSchema },
  async ({ request }) => ({ user: await userOf(request), readsOpen: readsAreOpen() }),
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
    const session = { user: await signIn(body.token), readsOpen: readsAreOpen() };
    return Response.json(session, { headers: { "set-cookie": sessionCookie(request, body.token) } });
  },
);

export const DELETE = route(
  { summary: "Sign out", role: "open" },
  async ({ request }) => new Response(null, { status: 204, headers: { "set-cookie": sessionCookie(request, null) } }),
);
