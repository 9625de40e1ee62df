import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

const CLIENT = { client_id: "stressboard", client_secret: "a secret of the test's client" };

/** A real OpenID provider on loopback. Any name signs in, with the groups that `groups` has for it. */
export async function startProvider() {
  const server = http.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  // Another site than the board's 127.0.0.1, as a real provider is, so that cookies meet the same rules.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const groups: Record<string, string[]> = {};
  function serve(boardUrl: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${boardUrl}/api/v1/session/oidc/callback`] }],
      claims: { profile: ["name", "groups"], email: ["email", "email_verified"] },
      cookies: { keys: ["a key of the test's provider"] },
      findAccount: (_context, sub) => ({
        accountId: sub,
        claims: () => ({ sub, name: sub, email: `${sub}@example.test`, email_verified: true, groups: groups[sub] }),
      }),
    });
    server.on("request", provider.callback());
  }
  const env = {
    STRESSBOARD_OIDC_ISSUER: issuer,
    STRESSBOARD_OIDC_CLIENT_ID: CLIENT.client_id,
    STRESSBOARD_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    STRESSBOARD_OIDC_NAME: "the test provider",
    STRESSBOARD_OIDC_ROLES: "admins=admin;qa=review;engineers=read",
  };
  return { env, groups, serve, stop: () => server.close().closeAllConnections() };
}

/** The provider's own two pages. They name a web font, which is not fetched. */
export async function logIn(page: Page, account: string) {
  await page.locator("[name=login]").fill(account);
  await page.locator("[name=password]").fill("any");
  await page.locator("[type=submit]").click();
  await page.getByRole("button", { name: "Continue" }).click({ noWaitAfter: true });
}
