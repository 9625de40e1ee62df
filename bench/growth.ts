import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { sumBy } from "es-toolkit";
import pg from "pg";
import { query, startPostgres } from "@/e2e/support/postgres";
import { openDurable } from "@/lib/store/embedded/open";
import { formatCount } from "@/lib/util/display";
import { call, postResults } from "./http";
import { asRatio, inMs, inTurns, printTable, rateOf } from "./measure";
import { type Execute, multiply } from "./multiply";
import { LAST_BUILD, LAST_NIGHT, NIGHTLY_CASES, SEEDED_RUNS, seedOrganisation } from "./organisation";
import { COMPARISON, pageReads } from "./page-reads";
import { fieldsOf, resultOf, SUMMARY_NAME, summaryOf } from "./results";
import { withBoard, withFolder } from "./server";

const READS = 30;
const COMPARISONS = 10;
const POSTS_A_CASE = 4;
const INGEST_WARM_UPS = 3;
const INGEST_ROUNDS = 3;

interface Store {
  data: string;
  databaseUrl?: string;
  /** While no server runs. */
  connect<T>(work: (execute: Execute) => Promise<T>): Promise<T>;
  /** While no server runs. */
  copyTo(data: string): Promise<Store>;
}

/** Reruns of the last nightly. */
function ingestRate(url: string, round: number): Promise<number> {
  const results = Array.from({ length: POSTS_A_CASE }, (_, turn) =>
    NIGHTLY_CASES.map((each) =>
      resultOf(fieldsOf(each, LAST_BUILD, LAST_NIGHT + (1 + round * POSTS_A_CASE + turn) * 60_000)),
    ),
  );
  return rateOf(results.flat(), (result) => postResults(url, result.fields, { [SUMMARY_NAME]: summaryOf(result) }));
}

export const summarised = (url: string): Promise<unknown> => call(`${url}/api/v1/regressions?limit=1`);

const worstStep = (costs: number[]): string =>
  asRatio(Math.max(...costs.slice(1).map((cost, at) => cost / (costs[at] ?? cost))));

async function readRows(urls: string[]): Promise<string[][]> {
  const routes = await Promise.all(urls.map(pageReads));
  const rows: string[][] = [];
  for (const name of Object.keys(routes[0] ?? {})) {
    const requests = urls.map((url, at) => () => call(`${url}/api/v1/${routes[at]?.[name]}`));
    const latencies = await inTurns(name === COMPARISON ? COMPARISONS : READS, requests);
    const cells = latencies.map(({ median, p95 }) => `${formatCount(median * 1000)} / ${inMs(p95)}`);
    rows.push([name, ...cells, worstStep(latencies.map(({ median }) => median))]);
  }
  return rows;
}

async function ingestRow(urls: string[]): Promise<string[]> {
  const tallies = urls.map((url) => ({ url, rates: [] as number[] }));
  for (let round = 0; round < INGEST_WARM_UPS + INGEST_ROUNDS; round++)
    for (const { url, rates } of tallies) {
      rates.push(await ingestRate(url, round));
      // Or it would do this during the next board's turn.
      await summarised(url);
    }
  const costs = tallies.map(({ rates }) => sumBy(rates.slice(INGEST_WARM_UPS), (rate) => 1 / rate) / INGEST_ROUNDS);
  return ["Ingest", ...costs.map((cost) => `${formatCount(1 / cost)} runs/s`), worstStep(costs)];
}

function withBoards<T>([store, ...others]: Store[], work: (urls: string[]) => Promise<T>): Promise<T> {
  return store ? withBoard(store, ({ url }) => withBoards(others, (urls) => work([url, ...urls]))) : work([]);
}

/** A board of each size runs at once, since the machine's speed varies more over minutes than a tenfold step may. */
async function benchGrowth(seeded: Store, multiples: number[]): Promise<void> {
  await withBoard(seeded, ({ url }) => seedOrganisation(url).then(() => summarised(url)));
  const seededAt = new Date();
  const stores: Store[] = [];
  for (const [step, multiple] of multiples.entries()) {
    const store = (await stores.at(-1)?.copyTo(`${seeded.data}-${multiple}`)) ?? seeded;
    await store.connect(async (execute) => {
      await multiply(execute, multiples[step - 1] ?? 1, multiple - 1, seededAt);
      const [stored] = await execute<{ runs: number }>(`SELECT count(*)::int AS runs FROM "Run"`);
      assert.ok((stored?.runs ?? 0) >= multiple * SEEDED_RUNS);
    });
    await withBoard(store, ({ url }) => summarised(url));
    stores.push(store);
    console.error(`Made ${formatCount(multiple * SEEDED_RUNS)} runs.`);
  }
  await withBoards(stores, async (urls) => {
    const reads = await readRows(urls);
    const sizes = multiples.map((multiple) => `${formatCount(multiple * SEEDED_RUNS)} runs`);
    printTable(["Median / p95", ...sizes, "Worst step"], [await ingestRow(urls), ...reads]);
  });
}

export function embeddedIn(data: string): Store {
  return {
    data,
    async connect(work) {
      const database = await openDurable(path.join(data, "database"));
      return work(async <Row>(statement: string) => (await database.query<Row>(statement)).rows).finally(() =>
        database.close(),
      );
    },
    async copyTo(folder) {
      await fs.promises.cp(data, folder, { recursive: true });
      return embeddedIn(folder);
    },
  };
}

function postgresAt(databaseUrl: string, data: string): Store {
  return {
    data,
    databaseUrl,
    async connect(work) {
      const pool = new pg.Pool({
        connectionString: databaseUrl,
        max: 2,
        options: "-c maintenance_work_mem=512MB -c jit=off",
      });
      return work(async (statement) => (await pool.query(statement)).rows).finally(() => pool.end());
    },
    async copyTo(folder) {
      await fs.promises.cp(data, folder, { recursive: true });
      const [from, to] = [new URL(databaseUrl).pathname.slice(1), path.basename(folder)];
      await query(new URL("/postgres", databaseUrl).href, `CREATE DATABASE "${to}" TEMPLATE "${from}"`);
      return postgresAt(new URL(`/${to}`, databaseUrl).href, folder);
    },
  };
}

export function benchEmbeddedGrowth(): Promise<void> {
  return withFolder((folder) => benchGrowth(embeddedIn(path.join(folder, "board")), [1, 10]));
}

/** PostgreSQL's own defaults suit a far smaller machine. */
const POSTGRES_SETTINGS = [
  "fsync=on",
  "shared_buffers=2GB",
  "max_wal_size=4GB",
  "random_page_cost=1.1",
  "default_toast_compression=lz4",
];

export async function benchPostgresGrowth(): Promise<void> {
  const server = await startPostgres(POSTGRES_SETTINGS);
  const databaseUrl = await server.newDatabase();
  await withFolder((folder) => benchGrowth(postgresAt(databaseUrl, path.join(folder, "board")), [1, 10, 100])).finally(
    () => server.remove(),
  );
}
