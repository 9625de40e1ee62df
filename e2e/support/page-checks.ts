import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { settled as drawn } from "./pages";

const [DESKTOP, PHONE] = [
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
];

/** Gathers errors in the console and requests to another host, and knows when the page has all its data. */
export function watch(page: Page, origin: string) {
  const [faults, pending] = [[] as string[], new Set()];
  page.on(
    "console",
    (message) => message.type() === "error" && faults.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (request.isNavigationRequest()) pending.clear();
    pending.add(request);
    if (!request.url().startsWith(origin)) faults.push(request.url());
  });
  page.on("requestfinished", (request) => pending.delete(request));
  page.on("requestfailed", (request) => pending.delete(request));
  async function settled() {
    await drawn(page);
    await expect.poll(() => pending.size, "requests in flight").toBe(0);
  }
  return { faults, settled };
}

/** Runs in the page. */
function layoutFaults() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const chart of document.querySelectorAll("svg.recharts-surface, svg[data-chart]")) {
    const edge = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll("text")].map((text) => ({
      text: text.textContent,
      box: text.getBoundingClientRect(),
    }));
    for (const [index, { text, box }] of labels.entries()) {
      if (box.width > 0 && (box.left < edge.left - 1 || box.right > edge.right + 1)) faults.push(`${text} is clipped`);
      // A text's box is taller than its letters.
      const under = labels
        .slice(index + 1)
        .find(
          ({ box: other }) =>
            box.left < other.right &&
            other.left < box.right &&
            box.top < other.bottom - 4 &&
            other.top < box.bottom - 4,
        );
      if (under) faults.push(`${text} overlaps ${under.text}`);
    }
  }
  // biome-ignore lint/performance/useDomNodeTextContent: only what a reader sees counts, with its words apart
  const textOf = (element: HTMLElement) => element.innerText;
  const commands = [...document.querySelectorAll<HTMLElement>("main pre")].map(textOf);
  const shown = commands.reduce((text, command) => text.replace(command, ""), textOf(document.querySelector("main")));
  const rawKeys = shown.match(/\b(?:\w+_throughput|(?:ttft|tpot|e2e)\.\w+|NaN|undefined)\b/g);
  return [...faults, ...(rawKeys ?? [])];
}

export async function seriousViolations(page: Page, rules?: string[]) {
  // The drawings are hidden from screen readers, and their thousands of nodes would take most of axe's time.
  const axe = new AxeBuilder({ page })
    .setLegacyMode()
    .exclude(".recharts-wrapper, [data-chart]")
    .options({ resultTypes: ["violations"] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

interface WalkOptions {
  /** Dark differs only in its colours, so `contrast` is all that it needs. */
  axe?: "all" | "contrast";
  /** What else must hold on each page. */
  each?(): Promise<void>;
}

/**
 * Each page must have no error in the console, nothing from another host, no raw metric key, and at both widths no
 * overflow and no chart label that is clipped or overlaps another.
 */
export async function expectWellFormedPages(
  page: Page,
  origin: string,
  addresses: string[],
  { axe, each }: WalkOptions = {},
) {
  const { faults, settled } = watch(page, origin);
  for (const [index, address] of addresses.entries()) {
    // Moving as a link does spares loading the scripts again, and starting at the last width spares a drawing.
    if (index === 0) await page.goto(origin + address);
    else await page.evaluate((to) => Reflect.get(window, "next").router.push(to), address);
    await page.waitForURL(
      ({ href }) => href.startsWith(origin + address) && new URL(href).pathname === address.split("?")[0],
    );
    for (const size of axe === "contrast" ? [DESKTOP] : index % 2 ? [PHONE, DESKTOP] : [DESKTOP, PHONE]) {
      await page.setViewportSize(size);
      await settled();
      await expect.poll(() => page.evaluate(layoutFaults), `${address} at ${size.width} px`).toEqual([]);
      // A page that writes its defaults into the address is dimmed while it fetches again, and fades back in.
      if (axe && size === DESKTOP)
        await expect
          .poll(() => seriousViolations(page, axe === "all" ? undefined : ["color-contrast"]), address)
          .toEqual([]);
    }
    await each?.();
    expect(faults, address).toEqual([]);
  }
}
