import { z } from "zod";
import { browserOf, sessionCookies } from "@/lib/http/auth";
import { route } from "@/lib/http/route";
import { attemptWith, CALLBACK_PATH, forgetAttempt, landingPage, redirect } from "@/lib/http/sign-in";
import { finishSignIn } from "@/lib/services/access/sign-in";

export const GET = route(
  {
    summary: "Where the OpenID provider sends a browser back",
    role: "open",
    query: z.object({ state: z.string().optional(), code: z.string().optional() }),
    status: 303,
  },
  async ({ request, origin, query }) => {
    const attempt = attemptWith(request, query.state ?? "");
    // Behind a proxy, the request's own address is not the one that the provider was given.
    const answer = new URL(origin + CALLBACK_PATH + new URL(request.url).search);
    const finished = await finishSignIn(answer, attempt, browserOf(request));
    const spent = attempt ? [forgetAttempt(request, attempt)] : [];
    if ("failure" in finished) return redirect(landingPage(attempt?.popup, finished.failure), spent);
    return redirect(landingPage(attempt?.popup), [...sessionCookies(request, finished), ...spent]);
  },
);
