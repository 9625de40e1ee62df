/** The addresses of a person's sign-in, and the cookie that carries its checks from the first to the last. */
import type { SignInFailure } from "@/lib/domain/access/sign-in-failures";
import type { Checks } from "@/lib/services/access/openid";
import { type Cookie, readCookie, setCookie } from "./cookies";

export const SIGN_IN_PATH = "/api/v1/session/oidc";
export const CALLBACK_PATH = `${SIGN_IN_PATH}/callback`;
const SECONDS_TO_FINISH = 600;

/** `popup` is whether it runs in a window of its own, to be closed at the end. */
type Attempt = Checks & { popup: boolean };

/** Named for its state, so that two tabs can sign in at once. */
const cookieFor = (state: string): Cookie => ({
  name: `stressboard_sign_in_${state}`,
  path: CALLBACK_PATH,
  sameSite: "Lax",
});

export function rememberAttempt(request: Request, { state, nonce, verifier, popup }: Attempt): [string, string] {
  return setCookie(request, cookieFor(state), [nonce, verifier, popup].join("."), SECONDS_TO_FINISH);
}

export function attemptWith(request: Request, state: string): Attempt | null {
  const [nonce, verifier, popup] = readCookie(request, cookieFor(state).name)?.split(".") ?? [];
  return /^[\w-]+$/.test(state) && nonce && verifier ? { state, nonce, verifier, popup: popup === "true" } : null;
}

export const forgetAttempt = (request: Request, { state }: Attempt): [string, string] =>
  setCookie(request, cookieFor(state));

export function redirect(location: string, headers: [string, string][] = []): Response {
  return new Response(null, { status: 303, headers: [["location", location], ...headers] });
}

/** Every sign-in ends on this page. The tab itself remembers where it was, so no address given here is ever followed. */
export function landingPage(popup: boolean | undefined, failure?: SignInFailure): string {
  const query = new URLSearchParams({ ...(failure && { failure }), ...(popup && { popup: "true" }) });
  return query.size > 0 ? `/sign-in?${query}` : "/sign-in";
}
