/** The code flow with PKCE. Import it lazily, so that a board with no provider never loads the library. */
import * as client from "openid-client";
import { type Claims, lacksClaims } from "@/lib/domain/access/claims";
import type { Provider } from "@/lib/domain/access/provider";
import type { SignInFailure } from "@/lib/domain/access/sign-in-failures";
import { errorCode, messageOf } from "@/lib/util/problem";

const TIMEOUT_SECONDS = 10;

/** What the answer to one sign-in must match. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

function authenticationOf({ clientSecret, clientAuth }: Provider): client.ClientAuth {
  if (clientSecret === null) return client.None();
  return clientAuth === "post" ? client.ClientSecretPost(clientSecret) : client.ClientSecretBasic(clientSecret);
}

let discovering: Promise<client.Configuration> | undefined;

/** Asked anew for each sign-in, so that nobody is sent to a provider that is down. Those that overlap share one request. */
function discover(provider: Provider): Promise<client.Configuration> {
  const issuer = new URL(provider.issuer);
  discovering ??= client
    .discovery(issuer, provider.clientId, undefined, authenticationOf(provider), {
      timeout: TIMEOUT_SECONDS,
      execute: [
        client.enableNonRepudiationChecks,
        ...(issuer.protocol === "http:" ? [client.allowInsecureRequests] : []),
      ],
    })
    .finally(() => {
      discovering = undefined;
    });
  return discovering;
}

export async function authorizationRequest(
  provider: Provider,
  callbackUrl: string,
  askAgain: boolean,
): Promise<{ url: string; checks: Checks }> {
  const checks = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
  };
  const url = client.buildAuthorizationUrl(await discover(provider), {
    redirect_uri: callbackUrl,
    scope: provider.scopes,
    state: checks.state,
    nonce: checks.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(checks.verifier),
    code_challenge_method: "S256",
    ...(askAgain && { prompt: "login" }),
  });
  return { url: url.href, checks };
}

/** `answer` is the callback's address, as the provider sent the browser to it. None of the provider's tokens is kept. */
export async function claimsFrom(provider: Provider, answer: URL, checks: Checks): Promise<Claims> {
  const config = await discover(provider);
  const tokens = await client.authorizationCodeGrant(config, answer, {
    expectedState: checks.state,
    expectedNonce: checks.nonce,
    pkceCodeVerifier: checks.verifier,
  });
  const claims = tokens.claims();
  if (!claims) throw new Error("The provider sent no ID token.");
  if (!lacksClaims(claims, provider) || !config.serverMetadata().userinfo_endpoint) return claims;
  return { ...(await client.fetchUserInfo(config, tokens.access_token, claims.sub)), ...claims };
}

export function failureOf(error: unknown): SignInFailure {
  if (error instanceof client.AuthorizationResponseError && error.error === "access_denied") return "denied";
  if (error instanceof client.ResponseBodyError && error.error === "invalid_grant") return "used-code";
  const isDown = error instanceof Error && error.cause instanceof Response && error.cause.status >= 500;
  return isDown || errorCode(error) === "OAUTH_TIMEOUT" || messageOf(error) === "fetch failed"
    ? "unreachable"
    : "failed";
}

/** For the log. The library's errors also hold the provider's whole answer, which may have tokens in it. */
export function causeOf(error: unknown): string {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
    return [error.error, error.error_description].filter(Boolean).join(": ");
  if (error instanceof client.WWWAuthenticateChallengeError)
    return (
      error.cause
        .flatMap(({ parameters }) => [parameters.error, parameters.error_description])
        .filter(Boolean)
        .join(": ") || error.message
    );
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Response) return `${messageOf(error)}: ${cause.status} from ${cause.url}`;
  const own = messageOf(error) || (errorCode(error) ?? "");
  return cause instanceof Error ? `${own}: ${causeOf(cause)}` : own;
}
