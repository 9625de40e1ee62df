import os from "node:os";
import { formatBytes } from "@/lib/util/display";
import { benchDetector } from "./detector";
import { benchExplore } from "./explore";
import { benchEmbeddedGrowth, benchPostgresGrowth } from "./growth";
import { benchIdle } from "./idle";
import { benchLargeImports } from "./large-imports";
import { benchLive } from "./live";
import { benchPages } from "./pages";
import { benchRepair } from "./repair";
import { benchResponsiveness } from "./responsiveness";
import { benchRunComparison } from "./run-comparison";
import { benchSamples } from "./samples";
import { benchLogs, benchRecords } from "./scale";
import { benchServerMetrics } from "./server-metrics";
import { benchSideBySide } from "./side-by-side";

const PARTS: Record<string, () => Promise<void>> = {
  mlflow: benchSideBySide,
  idle: benchIdle,
  live: benchLive,
  "large-imports": benchLargeImports,
  growth: benchEmbeddedGrowth,
  "growth-postgres": benchPostgresGrowth,
  pages: benchPages,
  "run-comparison": () => benchRunComparison(),
  records: () => benchRecords(1, 3),
  "records-tenfold": () => benchRecords(10, 1),
  logs: benchLogs,
  samples: () => benchSamples(),
  "server-metrics": benchServerMetrics,
  responsiveness: benchResponsiveness,
  repair: benchRepair,
  explore: () => benchExplore(),
  detector: benchDetector,
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no benchmark named ${unknown}. The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${formatBytes(os.totalmem())} of memory, Node ${process.version}`,
);
for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
  console.log(`\n## ${name}\n`);
  await PARTS[name]?.();
}
