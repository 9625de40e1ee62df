import { z } from "zod";
import { queryFlag } from "@/lib/domain/api/queries";
import { route } from "@/lib/http/route";
import { CALLBACK_PATH, landingPage, redirect, rememberAttempt } from "@/lib/http/sign-in";
import { beginSignIn } from "@/lib/services/access/sign-in";

export const GET = route(
  {
    summary: "Send a browser to the OpenID provider, to sign in",
    role: "open",
    query: z.object({
      popup: queryFlag.optional().describe("The window closes itself at the end"),
      anotherAccount: queryFlag.optional().describe("The provider asks who it is, even if it knows"),
    }),
    status: 303,
  },
  async ({ request, origin, query: { popup = false, anotherAccount = false } }) => {
    const begun = await beginSignIn(origin + CALLBACK_PATH, anotherAccount);
    if ("failure" in begun) return redirect(landingPage(popup, begun.failure));
    return redirect(begun.url, [rememberAttempt(request, { ...begun.checks, popup })]);
  },
);
