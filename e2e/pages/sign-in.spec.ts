import { expect, type Page, test } from "@playwright/test";
import { type Api, apiOf } from "../support/api";
import { type Board, startBoard } from "../support/board";
import { signInThrough } from "../support/pages";
import { logIn, startProvider } from "../support/provider";

test.describe.configure({ mode: "serial" });

let provider: Awaited<ReturnType<typeof startProvider>>;
let board: Board;
let api: Api;

test.beforeAll(async () => {
  provider = await startProvider();
  board = await startBoard({ env: { ...provider.env, STRESSBOARD_OPEN_READS: "0" } });
  provider.serve(board.url);
  api = apiOf(board.url);
});

test.afterAll(async () => {
  await board?.stop();
  provider?.stop();
});

test.beforeEach(({ context }) =>
  context.route(
    ({ hostname }) => !["localhost", "127.0.0.1"].includes(hostname),
    (route) => route.abort(),
  ),
);

async function signIn(page: Page, account: string, groups: string[], address = "/settings?section=aliases") {
  provider.groups[account] = groups;
  await page.goto(board.url + address);
  await page.getByRole("button", { name: "Sign in with the test provider" }).click();
  await logIn(page, account);
}

/** The page that a sign-in ends on shows the name too, just before it moves on. */
async function signedIn(page: Page, name: string) {
  await page.waitForURL(({ origin, pathname }) => origin === board.url && !/^\/(?:api|sign-in)/.test(pathname));
  await expect(page.getByLabel(`Sign out ${name}`)).toBeVisible();
}
const statusOf = (page: Page, route: string) =>
  page.evaluate(async (url) => (await fetch(url)).status, `/api/v1${route}`);
const personNamed = async (name: string) => (await api.get("/people")).items.find((each) => each.name === name);

async function typeAlias(page: Page, alias: string) {
  await page.getByRole("button", { name: "Add an alias" }).click();
  await page.getByLabel("This name").fill(alias);
  await page.getByLabel("Stands for this model").fill("some-model");
}

test("a person comes back to their page, is named in the trail, and leaves no session behind", async ({ page }) => {
  await signIn(page, "first-admin", ["admins"]);
  await signedIn(page, "first-admin");
  await expect(page).toHaveURL(/section=aliases/);
  await typeAlias(page, "by-a-person");
  await page.getByRole("button", { name: "Merge the histories" }).click();
  await expect(page.getByRole("cell", { name: "by-a-person" })).toBeVisible();
  expect((await api.get("/audit")).items[0]).toMatchObject({ by: "first-admin", action: "settings.changed" });

  const [cookie] = await page.context().cookies(board.url);
  expect(cookie).toMatchObject({ name: "stressboard_session", httpOnly: true, sameSite: "Strict" });
  const withCookie = () =>
    apiOf(board.url, null).send("GET", "/runs", undefined, { cookie: `${cookie.name}=${cookie.value}` });
  expect((await withCookie()).status).toBe(200);
  await page.getByLabel("Sign out first-admin").click();
  await expect(page.getByText("Sign in to see this board")).toBeVisible();
  expect((await withCookie()).status).toBe(401);
});

test("an account with no role is refused, until an admin gives it one", async ({ page }) => {
  await signIn(page, "stranger", ["others"]);
  await expect(page.getByText("Your account has no role on this board")).toBeVisible();
  expect(await statusOf(page, "/runs")).toBe(401);
  await api.write("PATCH", `/people/${(await personNamed("stranger")).id}`, { role: "read" });
  await page.goto(`${board.url}/api/v1/session/oidc`);
  await signedIn(page, "stranger");
  expect([await statusOf(page, "/runs"), await statusOf(page, "/tokens")]).toEqual([200, 403]);
});

test("a wrong state and a reused code sign nobody in", async ({ page, context }) => {
  const answered = page.waitForRequest(/oidc\/callback/);
  provider.groups.careful = ["qa"];
  await page.goto(`${board.url}/api/v1/session/oidc`);
  const attempt = await context.cookies(`${board.url}/api/v1/session/oidc/callback`);
  await logIn(page, "careful");
  const callback = (await answered).url();
  await signedIn(page, "careful");

  await context.clearCookies();
  await context.addCookies(attempt);
  await page.goto(callback.replace(/state=[\w-]+/, "state=another"));
  await expect(page.getByText("This sign-in cannot be finished")).toBeVisible();
  await page.goto(callback);
  await expect(page.getByText("The provider refused this sign-in's code")).toBeVisible();
  expect(await statusOf(page, "/runs")).toBe(401);
});

test("a role lowered in Settings holds at once, and one lowered at the provider from the next sign-in", async ({
  page,
}) => {
  await signIn(page, "lowered", ["admins"]);
  await typeAlias(page, "too-late");
  const { id } = await personNamed("lowered");
  await api.write("PATCH", `/people/${id}`, { role: "review" });
  await page.getByRole("button", { name: "Merge the histories" }).click();
  await expect(page.getByText("This needs the admin role, and lowered has only review")).toBeVisible();

  await api.write("PATCH", `/people/${id}`, { role: null });
  provider.groups.lowered = ["engineers"];
  await page.goto(`${board.url}/api/v1/session/oidc`);
  await signedIn(page, "lowered");
  expect(await personNamed("lowered")).toMatchObject({ role: "read", roleFrom: "claim" });
});

test("a person whose session was ended signs in again in a window, and keeps what they typed", async ({ page }) => {
  await signIn(page, "interrupted", ["admins"]);
  await typeAlias(page, "typed-by-person");
  await api.write("DELETE", `/people/${(await personNamed("interrupted")).id}/sessions`);
  await page.getByRole("button", { name: "Merge the histories" }).click();
  const again = page.getByRole("dialog", { name: "Your session has ended" });
  await again.getByRole("button", { name: "Sign in with the test provider" }).click();
  await expect(again).toBeHidden();
  await page.getByRole("button", { name: "Merge the histories" }).click();
  await expect(page.getByRole("cell", { name: "typed-by-person" })).toBeVisible();
});

test("a revoked token's browser is offered sign-in in place, and the last admin token comes with a warning", async ({
  page,
}) => {
  const make = (name: string) => api.write("POST", "/tokens", { name, role: "admin" });
  const [first, second] = [await make("revoked-admin"), await make("last-admin")];
  await page.goto(`${board.url}/settings?section=aliases`);
  await signInThrough(page, first.token);
  await typeAlias(page, "typed-with-token");
  await api.write("DELETE", `/tokens/${first.id}`);
  await page.getByRole("button", { name: "Merge the histories" }).click();
  await expect(page.locator("body")).not.toContainText("Bearer");
  await signInThrough(page.getByRole("dialog", { name: "Your session has ended" }), second.token);
  await signedIn(page, "last-admin");
  await page.getByRole("button", { name: "Merge the histories" }).click();
  await expect(page.getByRole("cell", { name: "typed-with-token" })).toBeVisible();

  await page.goto(`${board.url}/settings?section=tokens`);
  const row = page.getByRole("table", { name: "Tokens" }).getByRole("row", { name: /last-admin/ });
  await expect(row).not.toContainText("Not seen");
  await row.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("This is the last admin token")).toBeVisible();
});

test("a token stops working when it expires, and says so", async () => {
  const expiresAt = new Date(Date.now() + 3000).toISOString();
  const { token } = await api.write("POST", "/tokens", { name: "brief", role: "read", expiresAt });
  await expect
    .poll(async () => (await apiOf(board.url, token).send("GET", "/runs")).body.detail)
    .toMatch(/"brief" expired/);
  const past = await api.json("POST", "/tokens", { name: "past", role: "read", expiresAt: "2020-01-01" });
  expect(past.body.detail).toContain("must be in the future");
});
