/** Records servers' Prometheus metrics, as the file of scrapes that any upload may have. */
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { clamp } from "es-toolkit";
import { note } from "@/lib/cli/terminal";

export const SCRAPES_NAME = "scraped-metrics.prom";

const TIMEOUT_MS = 3000;
const MOST_BYTES = 8e6;

/** A timeline has at most 120 steps, so a long test needs a scrape less often. */
const pauseAfter = (elapsedMs: number): number => clamp(elapsedMs / 300, 1000, 15_000);

async function scrapeOnce(url: URL, stop: AbortSignal): Promise<string> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(TIMEOUT_MS)]);
  const response = await fetch(url, { signal, redirect: "error", headers: { accept: "text/plain" } });
  const [chunks, reader] = [[] as Uint8Array[], response.body?.getReader()];
  for (let bytes = 0, read = await reader?.read(); read?.value; read = await reader?.read()) {
    bytes += read.value.length;
    if (bytes > MOST_BYTES) throw new Error("too large");
    chunks.push(read.value);
  }
  const text = Buffer.concat(chunks)
    .toString()
    .replace(/^# EOF\s*$/m, "")
    .trim();
  if (!response.ok || !/^[\w:]+(?:\{.*\})? \S/m.test(text)) throw new Error("no metrics");
  return `# ${new Date().toISOString()} ${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}\n${text}\n# EOF\n`;
}

/** A server that is starting or dead gives no scrape, which is a gap in the curves. */
export async function scrape(url: URL, file: string, stop: AbortSignal): Promise<void> {
  let scrapes = 0;
  for (const began = Date.now(); !stop.aborted; ) {
    await scrapeOnce(url, stop)
      .then((text) => fs.appendFileSync(file, text, { mode: 0o600 }))
      .then(
        () => scrapes++,
        () => {},
      );
    await sleep(pauseAfter(Date.now() - began), null, { signal: stop }).catch(() => {});
  }
  if (scrapes === 0)
    note(`Warning: ${url.origin}${url.pathname} never gave Prometheus metrics, or more than 8 MB of them.`);
}
