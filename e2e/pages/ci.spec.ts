import { ADMIN_TOKEN } from "../support/board";
import { startReceiver } from "../support/command";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect } from "../support/test";

const test = base.extend(IN_ONE_TAB);
test("the API reference finds a route and shows its fields, with nothing from another host", async ({
  page,
  board,
}) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto(`${board.url}/api-docs?q=post+results`);
  await page.getByText("Post results, and get their verdicts").click();
  await expect(page.getByText("the lowest score that passes")).toBeVisible();
  await page.getByText("list of Run").click();
  await expect(page.getByText("The verdict's main reason")).toBeVisible();
  await expect(page.getByText("List tokens")).toBeHidden();
  expect(requested.filter((url) => !url.startsWith(board.url))).toEqual([]);
});

test("an admin adds a webhook, sees its test delivered, and removes it", async ({ page, board }) => {
  const receiver = await startReceiver();
  await page.goto(`${board.url}/settings?section=webhooks`);
  await page.getByRole("main").getByLabel("Token").fill(ADMIN_TOKEN);
  await page.getByRole("main").getByRole("button", { name: "Sign in" }).click();
  await page.getByRole("button", { name: "Add a webhook" }).click();
  await page.getByLabel("Address").fill(receiver.url);
  await page.getByLabel("A sign-off").uncheck();
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await expect(page.getByText(/^[0-9a-f]{48}$/)).toBeVisible();
  await expect(page.getByRole("cell", { name: "failure, regression", exact: true })).toBeVisible();
  await page.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByText("Delivered")).toBeVisible();
  expect(receiver.seen.map(({ headers }) => headers["x-stressboard-event"])).toEqual(["test"]);
  await page.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No webhooks")).toBeVisible();
});
