import { signInThrough } from "../support/pages";
import { FAILING, line, testOf, withRole } from "../support/release";
import { IN_ONE_TAB } from "../support/tab";
import { test as base, expect, ownBoard } from "../support/test";

const test = base.extend(IN_ONE_TAB);
const own = ownBoard();
const EXPERIMENT = "50% <b>less</b>/more";

test("QA goes from a baseline to a signed-off candidate", async ({ page }) => {
  const { api, board } = own;
  const { token } = await withRole(board.url, "review", "release-qa");
  const dialog = page.getByRole("dialog");
  async function submit(button: string, fields: Record<string, string>) {
    for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label, { exact: true }).fill(value);
    await dialog.getByRole("button", { name: button, exact: true }).click();
  }
  const answer = page.locator("main header");
  const tab = (name: string) => page.getByRole("navigation", { name: "Release" }).getByRole("link", { name }).click();
  const row = (name: string) => page.getByRole("list", { name: "Cases" }).getByRole("listitem", { name });

  await page.goto(`${board.url}/release`);
  await expect(answer).toContainText("There is nothing to compare yet");
  await api.history([line("1.0", "Qwen"), line("1.0", "Llama", { hardware: "B200" })]);
  await page.reload();
  await page.getByRole("button", { name: "New baseline" }).click();
  await submit("Sign in", { Token: token });
  await submit("Freeze", { Name: "release-1.0" });
  await expect(dialog).toBeHidden();

  await tab("Plans");
  await page.getByRole("button", { name: "New plan" }).click();
  await submit("Save", {
    Name: "stress",
    "Test list": ["# Every release", testOf("Qwen"), `${testOf("Muse")} TIMEOUT (45)`].join("\n"),
  });
  await expect(answer).toContainText("Plan stress asks for 2 tests");

  await api.history([line("1.1", "Qwen", { throughput: 850 }), line("1.1", "Llama", { hardware: "B200" })]);
  await page.goto(`${board.url}/release`);
  await expect(answer).toContainText(
    "Fail. Build 1.1 fails against baseline release-1.0: of 3 cases, 1 regressed and 1 did not run",
  );
  await expect(row("Qwen")).toContainText("Output throughput fell 15%");
  await expect(row("Muse")).toContainText("Missing");
  await expect(row("Llama")).toBeHidden();
  await page.getByRole("button", { name: "Show 1 unchanged" }).click();
  await row("Llama").getByRole("button", { name: "Evidence" }).click();
  await expect(row("Llama").getByRole("row", { name: "TPOT p50" })).toContainText("20.0");

  await page.getByLabel("Hardware", { exact: true }).selectOption("B200");
  await expect(page).toHaveURL(/hardware=B200/);
  await expect(row("Qwen")).toBeHidden();
  await expect(answer).toContainText("Fail.");
  await page.goBack();

  await row("Qwen").getByRole("button", { name: "Waive" }).click();
  await submit("Waive", { "Bug link": "https://bugs.example/42", Reason: "The cost of a fix" });
  await expect(answer).toContainText("Incomplete.");
  await expect(row("Qwen")).toContainText("owned by release-qa: The cost of a fix");
  await page.getByRole("button", { name: "Sign off" }).click();
  await dialog.getByLabel("Decision").selectOption("Approve");
  await submit("Sign", {});
  await expect(dialog.getByRole("alert")).toContainText("must say why the build is approved");

  await api.history([line("1.1", "Muse")]);
  await page.reload();
  await expect(answer).toContainText("Pass.");
  await expect(page.getByRole("heading", { name: "Coverage: 2 of 2 planned tests ran" })).toBeVisible();
  await page.getByRole("button", { name: "Sign off" }).click();
  await submit("Sign", { Comment: "Ship it", "Promote to baseline": "release-1.1" });
  await expect(answer).toContainText("Build 1.1 was approved by release-qa");

  await api.history([line("1.1", "Llama", { hardware: "B200", ...FAILING })]);
  await page.reload();
  await page.emulateMedia({ media: "print" });
  await expect(row("Qwen")).toContainText("Waived");
  await expect(row("Llama")).toContainText("Steady");
  await expect(page.getByRole("button", { name: "Print" })).toBeHidden();
  await page.emulateMedia({ media: "screen" });
  await page.getByRole("link", { name: "Baseline release-1.1" }).click();
  await expect(answer).toContainText("The current baseline, release-1.1, holds 3 cases on GB300 and B200");
});

test("an experiment shows its trials in order, and how little two an arm prove", async ({ page }) => {
  const arms = ["control", "treatment", "treatment", "control"];
  await own.api.history(
    arms.map((arm, at) =>
      line(arm, "Qwen", { experiment: EXPERIMENT, arm, throughput: 1000 + at, ...(arm === "control" ? FAILING : {}) }),
    ),
  );
  await page.goto(`${own.board.url}/experiments`);
  await page.getByRole("link", { name: EXPERIMENT }).click();
  await expect(page.locator("main header")).toContainText("Effect supported.");
  await expect(page.getByRole("heading", { name: /^\d\. / })).toHaveText([
    "1. Control",
    "2. Treatment",
    "3. Treatment",
    "4. Control",
  ]);
  await expect(page.getByRole("heading", { name: "p = 0.333" })).toBeVisible();
  await expect(page.getByText("it takes 4 trials an arm")).toBeVisible();
});

test("a new model and a changed serving profile each get their baseline from the review", async ({ page }) => {
  const { api, board } = own;
  const profiled = (build: string, max_seq_len: number) => line(build, "Profiled", { profile: { max_seq_len } });
  await api.history([profiled("2.0", 49_152)]);
  await api.write("POST", "/baselines", { name: "two", build: "2.0" });
  await api.history([profiled("2.1", 16_384), line("2.1", "Newcomer")]);
  const dialog = page.getByRole("dialog");
  const adopt = page.getByRole("button", { name: "Add to baseline" });
  await page.goto(`${board.url}/release?base=baseline:two&head=build:2.1&status=needs-baseline`);
  await expect(page.locator("main header")).toContainText("Incomplete.");
  for (const left of [2, 1]) {
    await expect(adopt).toHaveCount(left);
    await adopt.first().click();
    if (left === 2) await signInThrough(dialog);
    await dialog.getByLabel("Note").fill("Checked");
    await dialog.getByRole("button", { name: "Add a revision" }).click();
  }
  await expect(page.locator("main header")).toContainText(/Pass\..*revision 3/);
});

test("Release opens on main's newest build, even one that posted nothing", async ({ page }) => {
  const { api, board } = own;
  await api.write("POST", "/builds/2.2/planned-tests", { tests: [] });
  const now = { startedAt: new Date(Date.now() + 60_000).toISOString() };
  await api.history([line("2.0", "Profiled", now), line("pr-7", "Profiled", { ...now, branch: "fix/speed" })]);
  await page.goto(`${board.url}/release`);
  await expect(page.locator("main header")).toContainText("Incomplete. The evidence for build 2.2");
});

test("a sign-off is decided again when the comparison changes under its dialog", async ({ page }) => {
  const { api, board } = own;
  await api.history([line("3.0", "Signed"), line("3.1", "Signed")]);
  await page.clock.install();
  await page.goto(`${board.url}/release?base=build:3.0&head=build:3.1`);
  await page.getByRole("button", { name: "Sign off" }).click();
  const dialog = page.getByRole("dialog");
  await signInThrough(dialog);
  const [decision, comment] = [dialog.getByLabel("Decision"), dialog.getByLabel("Comment")];
  const sign = () => dialog.getByRole("button", { name: "Sign", exact: true }).click();
  await comment.fill("All green");

  await api.history([line("3.1", "Signed", FAILING)]);
  await page.clock.fastForward("05:00");
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange", { bubbles: true })));
  await expect(dialog).toContainText("Build 3.1 fails");
  await expect(decision).toHaveValue("");
  await expect(comment).toHaveValue("");
  await sign();

  await decision.selectOption("Approve");
  await comment.fill("One bad node");
  await api.history([line("3.1", "Signed too", FAILING)]);
  await sign();
  await expect(dialog.getByRole("alert")).toContainText("has changed since it was read");
  await expect(decision).toHaveValue("");
  expect((await api.get("/sign-offs?build=3.1")).items).toEqual([]);

  await decision.selectOption("Reject");
  await sign();
  await expect(page.locator("main header")).toContainText("Build 3.1 was rejected");
});
