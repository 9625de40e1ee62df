import { expect, type Locator, type Page, test } from "@playwright/test";
import { watch } from "../../support/page-checks";
import { resetTab } from "../../support/tab";

const MOST_CLICKS = 3;
const MOST_SCRIPT_BYTES = 350_000;
const NIGHTLY = "nightly-[\\d-]{10}";

interface Question {
  /** Everything that is clicked, from the Overview on. */
  clicks(page: Page): Locator[];
  answer(page: Page): Promise<void>;
  /** What the address must hold, so that it goes on meaning the same. */
  address?: RegExp;
}

const asking = (page: Page, words: string) =>
  page.getByRole("list", { name: "Questions" }).getByRole("link", { name: words });
const header = (page: Page) => page.locator("main header");
const rowsOf = (page: Page, name: string | RegExp) => page.getByRole("table", { name }).locator("tbody tr");
const PINNED = new RegExp(`base=baseline:1.3.0rc3&head=build:${NIGHTLY}&plan=release-stress`);

const QUESTIONS: Record<string, Question> = {
  "Can this build ship?": {
    clicks: (page) => [asking(page, "build ship")],
    address: PINNED,
    async answer(page) {
      await expect(header(page)).toContainText(
        new RegExp(`Fail\\. Build ${NIGHTLY} fails against baseline 1.3.0rc3: of 24 cases, 1 failed, 2 regressed`),
      );
      await expect(page.getByRole("list", { name: "Cases" }).getByRole("listitem").first()).toContainText(
        /Failed.*GPT-OSS-120B/,
      );
    },
  },
  "Did every planned test really run, on every GPU?": {
    clicks: (page) => [asking(page, "planned test")],
    address: PINNED,
    async answer(page) {
      await expect(
        page.getByRole("heading", { name: "Coverage: 5 of 8 planned tests ran, and 1 does not apply" }),
      ).toBeInViewport();
      const table = page.getByRole("table", { name: "Coverage by hardware" });
      await expect(table.getByRole("columnheader")).toHaveText([
        "Hardware",
        "Planned",
        "Ran",
        "Missing",
        "Waived",
        "Not applicable",
      ]);
      await expect(table.getByRole("cell")).toHaveText("GB300 3 2 0 0 1 B200 2 2 0 0 0 H200 3 1 1 1 0".split(" "));
      await expect(rowsOf(page, /^Coverage$/).first()).toContainText(/Missing.*H200.*mixed_stress/);
    },
  },
  "What regressed this week, and between which builds?": {
    clicks: (page) => [asking(page, "this week")],
    address: /from=\d{4}-/,
    async answer(page) {
      await expect(header(page)).toContainText(/1 regression began since [\d-]{10}: 1 open/);
      const said = page.locator("main summary");
      await expect(said).toHaveText([
        new RegExp(`Output throughput −[89]\\.\\d%.*on B200.*1.3.0rc3 → 1.3.0rc4.*${NIGHTLY} → ${NIGHTLY}`),
      ]);
      await expect(rowsOf(page, /^Cases of/)).toHaveCount(2);
    },
  },
  "Is this drop real, or noise?": {
    clicks: (page) => [asking(page, "real, or noise"), page.getByRole("article").first().getByRole("link")],
    async answer(page) {
      await expect(header(page)).toContainText(
        new RegExp(
          `Beyond noise\\. Output throughput regressed by [89]\\.\\d% in ${NIGHTLY}, against a noise limit of 2`,
        ),
      );
      await expect(header(page)).toContainText("It has not come back in the 2 runs since.");
      await expect(page.locator("[data-mark=bad]")).toHaveCount(3);
    },
  },
  "Why did this stress run fail, and have we seen that before?": {
    clicks: (page) => [page.getByRole("link", { name: /^Fail.*GPT-OSS-120B/ })],
    async answer(page) {
      await expect(header(page)).toContainText("Fail. RuntimeError: KV cache block of cancelled request");
      for (const text of [
        /gen_0 · rank 2/,
        /LLM is shutting down'/,
        "Recurring failure",
        // Two trials hit it too, and are not counted.
        /2 runs since nightly/,
        /Errors began at 25 min/,
      ])
        await expect(page.getByText(text).first()).toBeInViewport();
    },
  },
  "Were all 60,000 requests accounted for?": {
    clicks: (page) => [
      asking(page, "accounted for"),
      rowsOf(page, "Runs")
        .filter({ hasText: "Fail", hasNotText: "Trial" })
        .getByRole("link", { name: "GPT-OSS-120B" })
        .first(),
    ],
    async answer(page) {
      const requests = page.locator("#requests");
      await expect(requests.getByText("All 60,000 planned requests are accounted for")).toBeInViewport();
      await expect(requests.getByRole("term")).toHaveText(["OK", "Cancelled", "Errored", "Missing"]);
      const counts = (await requests.getByRole("definition").allTextContents()).map((text) =>
        Number(text.replace(",", "")),
      );
      expect([counts[0] + counts[1] + counts[2], counts[3]]).toEqual([60_000, 0]);
    },
  },
  "How close is GSM8K to its threshold on each GPU, and was it the full set?": {
    clicks: (page) => [asking(page, "accuracy")],
    async answer(page) {
      await expect(page.getByText(/^GSM8K.*threshold 0.9$/)).toBeVisible();
      for (const hardware of ["GB300", "B200", "H200"])
        await expect(
          page.getByRole("figure", { name: `Qwen3-32B-FP8 on ${hardware}` }).filter({ hasText: "min 0.9" }),
        ).toContainText(/0\.9\d\d ± 0\.007.*0\.0\d\d above 0\.9.*full set of 1,319/);
      await expect(page.getByText("1 earlier limited sample")).toBeVisible();
    },
  },
  "At 50 tokens/s per user, how much more does a GB300 give than a B200 or an H200?": {
    clicks: (page) => [asking(page, "one GPU")],
    async answer(page) {
      const { at } = await (await page.request.get(new URL("/api/v1/frontier?at=50", page.url()).href)).json();
      const [overB200, overH200] = [1, 2].map((other) => (at[0].best.y / at[other].best.y).toFixed(2));
      await expect(header(page)).toContainText(
        `At 50 tokens/s per user, GB300 gives ${overB200}× the output per GPU of B200 and ${overH200}× that of H200`,
      );
    },
  },
  "How does a new model, or one with changed serving settings, get its baseline?": {
    clicks: (page) => [asking(page, "needs a baseline")],
    address: PINNED,
    async answer(page) {
      await expect(page.getByText(/choose Add to baseline.*new revision of 1.3.0rc3/)).toBeInViewport();
      await expect(page.getByRole("list", { name: "Cases" }).getByRole("listitem")).toHaveText([
        /Incomparable.*max_seq_len 49152 → 16384.*Add to baseline/,
        /New.*B200.*Muse.*Add to baseline/,
      ]);
    },
  },
  "Did the revert fix the bug?": {
    clicks: (page) => [asking(page, "revert"), page.getByRole("link", { name: "revert-early-kv-block-release" })],
    async answer(page) {
      await expect(header(page)).toContainText(
        "Effect supported. The control always failed and the treatment always passed, though too few trials ran",
      );
      await expect(page.getByText("Every failure has the same cause")).toBeInViewport();
    },
  },
};

/** As they crossed the network. Runs in the page. */
function scriptBytes() {
  return (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
    .filter(({ name }) => name.includes(".js"))
    .reduce((bytes, { encodedBodySize }) => bytes + encodedBodySize, 0);
}

/** Each is answered, and then its address is loaded afresh, as by someone who was sent it. */
export function askTenQuestions(origin: () => string) {
  test.describe("ten questions", () => {
    // The app stays loaded from one question to the next.
    let page: Page;
    let watched: ReturnType<typeof watch>;
    test.beforeAll(async ({ browser }) => {
      page = await resetTab(browser);
      watched = watch(page, origin());
      await page.goto(origin());
    });

    for (const [question, { clicks, answer, address }] of Object.entries(QUESTIONS))
      test(question, async () => {
        await page.getByRole("link", { name: "Overview", exact: true }).click();
        await expect(page.locator("h1")).toHaveText("Overview");
        for (const clear of await page.getByRole("button", { name: "Clear your filters" }).all()) await clear.click();

        const targets = clicks(page);
        expect(targets.length).toBeLessThanOrEqual(MOST_CLICKS);
        for (const target of targets) await target.click();
        await answer(page);
        if (address) await expect(page).toHaveURL(address);

        // Going to the same address would only scroll to its anchor.
        const shared = page.url();
        await page.evaluate(() => history.replaceState(history.state, "", "/elsewhere"));
        await page.goto(shared);
        await answer(page);
        await watched.settled();
        const scripts = await page.evaluate(scriptBytes);
        expect(scripts).toBeGreaterThan(0);
        expect(scripts).toBeLessThan(MOST_SCRIPT_BYTES);
        expect(watched.faults).toEqual([]);
      });
  });
}
