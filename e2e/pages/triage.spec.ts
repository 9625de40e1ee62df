import { nightlies, nightly, steady } from "../support/histories";
import { signInThrough } from "../support/pages";
import { expect, test } from "../support/test";

test("a regression is owned, discussed and dismissed, and a pull request's page opens with its mean", async ({
  api,
  page,
}) => {
  await api.history([
    ...nightlies("triaged", [...steady(8), 3600]),
    ...nightlies("sped-up", steady(8)),
    nightly("sped-up", 9, 4400, { branch: "fast", build: "sped-up-pr" }),
  ]);
  await page.goto("/release?head=build:sped-up-pr");
  await expect(page).toHaveURL(/base=branch:main/);
  await expect(page.getByRole("list", { name: "Geometric means" })).toContainText(/B200\+10\.\d%/);
  await expect(page.getByRole("list", { name: "Wins" })).toContainText("sped-up");
  await expect(page.getByRole("button", { name: "Sign off" })).toHaveCount(0);

  await page.goto("/trends?view=regressions&model=triaged");
  const [shown, dialog] = [page.locator("details[open]").first(), page.getByRole("dialog")];
  await expect(shown).toContainText("Unconfirmed");
  const act = async (button: string, submit: string, field?: [string, string]) => {
    await shown.getByRole("button", { name: button, exact: true }).click();
    if (field) await dialog.getByRole("textbox", { name: field[0] }).fill(field[1]);
    await dialog.getByRole("button", { name: submit, exact: true }).click();
    await expect(dialog).toHaveCount(0);
  };
  await shown.getByRole("button", { name: "Owner and bug" }).click();
  await signInThrough(dialog);
  await expect(dialog.getByRole("textbox", { name: "Owner" })).toBeVisible();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await act("Owner and bug", "Save", ["Owner", "kernels"]);
  await act("Comment", "Add comment", ["Comment", "<b>A hot node</b>"]);
  await act("Dismiss as noise", "Dismiss");
  await expect(shown.locator("summary").first()).toContainText(/Dismissed.*kernels.*1 comment/);
  await expect(shown.getByRole("list", { name: "Notes" })).toContainText("<b>A hot node</b>");
  await act("Reopen", "Reopen");
  await expect(shown).toContainText("Unconfirmed");
});
