import assert from "node:assert/strict";
import path from "node:path";
import pg from "pg";
import { startPostgres } from "@/e2e/support/postgres";
import { formatCount } from "@/lib/domain/display";
import { openDurable } from "@/lib/store/embedded/open";
import { call, postResults } from "./http";
import { asRatio, inMs, type Latency, printTable, rateOf, repeated } from "./measure";
import { type Execute, multiply } from "./multiply";
import { LAST_BUILD, LAST_NIGHT, NIGHTLY_CASES, SEEDED_RUNS, seedOrganisation } from "./organisation";
import { COMPARISON, pageReads } from "./page-reads";
import { fieldsOf, resultOf, SUMMARY_NAME, summaryOf } from "./results";
import { withBoard, withFolder } from "./server";

const READS = 30;
const COMPARISONS = 10;
const POSTS_A_CASE = 12;

interface Store {
  data: string;
  databaseUrl?: string;
  /** While no server runs. */
  connect<T>(work: (execute: Execute) => Promise<T>): Promise<T>;
}

interface Figures {
  runs: number;
  rate: number;
  reads: Map<string, Latency>;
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

const summarised = (url: string): Promise<unknown> => call(`${url}/api/v1/regressions?limit=1`);

async function measure(url: string, runs: number, step: number): Promise<Figures> {
  await summarised(url);
  const routes = Object.entries(await pageReads(url));
  const reads = new Map<string, Latency>();
  for (const [name, route] of routes)
    reads.set(name, await repeated(name === COMPARISON ? COMPARISONS : READS, () => call(`${url}/api/v1/${route}`)));
  await ingestRate(url, 2 * step);
  return { runs, reads, rate: await ingestRate(url, 2 * step + 1) };
}

function report(steps: Figures[]): void {
  const worstStep = (costs: number[]): string =>
    asRatio(Math.max(...costs.slice(1).map((cost, at) => cost / (costs[at] ?? cost))));
  const reads = [...(steps[0]?.reads.keys() ?? [])].map((name) => {
    const latencies = steps.flatMap((step) => step.reads.get(name) ?? []);
    const cells = latencies.map(({ median, p95 }) => `${formatCount(median * 1000)} / ${inMs(p95)}`);
    return [name, ...cells, worstStep(latencies.map(({ median }) => median))];
  });
  const rates = steps.map(({ rate }) => `${formatCount(rate)} runs/s`);
  printTable(
    ["Median / p95", ...steps.map(({ runs }) => `${formatCount(runs)} runs`), "Worst step"],
    [["Ingest", ...rates, worstStep(steps.map(({ rate }) => 1 / rate))], ...reads],
  );
}

async function benchGrowth(store: Store, multiples: number[]): Promise<void> {
  await withBoard(store, ({ url }) => seedOrganisation(url).then(() => summarised(url)));
  const seededAt = new Date();
  const steps: Figures[] = [];
  for (const [step, multiple] of multiples.entries()) {
    await store.connect(async (execute) => {
      await multiply(execute, multiples[step - 1] ?? 1, multiple - 1, seededAt);
      const [stored] = await execute<{ runs: number }>(`SELECT count(*)::int AS runs FROM "Run"`);
      assert.ok((stored?.runs ?? 0) >= multiple * SEEDED_RUNS);
    });
    steps.push(await withBoard(store, ({ url }) => measure(url, multiple * SEEDED_RUNS, step)));
    console.error(`Measured ${formatCount(multiple * SEEDED_RUNS)} runs.`);
  }
  report(steps);
}

function embeddedIn(data: string): Store {
  return {
    data,
    async connect(work) {
      const database = await openDurable(path.join(data, "database"));
      return work(async <Row>(statement: string) => (await database.query<Row>(statement)).rows).finally(() =>
        database.close(),
      );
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
  };
}

export function benchEmbeddedGrowth(): Promise<void> {
  return withFolder((data) => benchGrowth(embeddedIn(data), [1, 10]));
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
  await withFolder((data) => benchGrowth(postgresAt(databaseUrl, data), [1, 10, 100])).finally(() => server.remove());
}
