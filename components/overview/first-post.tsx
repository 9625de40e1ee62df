"use client";

import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { NO_RUNS } from "@/components/ui/states";

const SYNTHETIC_TABLE = [
  "gpu,concurrency,output_throughput,Median TTFT (ms),Median TPOT (ms)",
  "B200,8,1100,60,7",
  "B200,32,3300,130,9.5",
  "B200,128,7400,420,17",
  "H200,8,720,95,11",
  "H200,32,2000,230,15.5",
  "H200,128,3900,800,32",
];

export function FirstPost(): ReactNode {
  const [curl, url] = [
    'curl --fail-with-body -H "Authorization: Bearer $STRESSBOARD_TOKEN" \\',
    `${location.origin}/api/v1/runs`,
  ];
  const ofFolder = [
    "tar cz -C results . |",
    `  ${curl}`,
    "  -F file=@- -F hardware=GB300 -F gpus=4 -F build=1.3.0rc2 \\",
    `  ${url}`,
  ];
  const ofTable = [
    curl,
    '  -F "file=@-;filename=sweep.csv" -F study=synthetic -F model=synthetic -F gpus=1 \\',
    `  ${url} <<'END'`,
    ...SYNTHETIC_TABLE,
    "END",
  ];
  return (
    <div className="flex max-w-3xl flex-col gap-4">
      <PageHeader
        title="Overview"
        answer={NO_RUNS}
        detail="Either command gives you a first chart. Set STRESSBOARD_TOKEN to the admin token that the server printed."
      />
      <Card title="Post a folder" note="Exactly as the test left it: AIPerf output, lm-eval tables, server logs.">
        <Code copyable wrap>
          {ofFolder.join("\n")}
        </Code>
        <p className="mt-3 text-muted">
          Or drop the folder on the{" "}
          <Link className="link" href="/upload">
            Upload page
          </Link>
          .
        </p>
      </Card>
      <Card
        title="No results at hand? Post six synthetic rows"
        note="They become a study, under Explore, and count toward nothing."
      >
        <Code copyable wrap>
          {ofTable.join("\n")}
        </Code>
        <p className="mt-3 text-muted">
          For a full board to look around, stop this server and run <code>npm run demo</code>.
        </p>
      </Card>
    </div>
  );
}
