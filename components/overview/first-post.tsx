"use client";

import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { NO_RUNS } from "@/components/ui/states";

export function FirstPost(): ReactNode {
  const curl = [
    "tar cz -C results . | curl --fail-with-body \\",
    '  -H "Authorization: Bearer $STRESSBOARD_TOKEN" \\',
    "  -F file=@- -F hardware=GB300 -F gpus=4 -F build=1.3.0rc2 \\",
    `  ${location.origin}/api/v1/runs`,
  ].join("\n");
  return (
    <div className="flex max-w-3xl flex-col gap-4">
      <PageHeader
        title="Overview"
        answer={NO_RUNS}
        detail="Post a results folder exactly as the test left it: AIPerf output, lm-eval tables, server logs."
      />
      <Card
        title="Post a folder"
        note="STRESSBOARD_TOKEN is the admin token that the server printed when it first started."
      >
        <Code copyable wrap>
          {curl}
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
        title="Or look around first"
        note="Stop this server and start the demo: 60 days of synthetic history, in a data folder of its own."
      >
        <Code copyable>npm run demo</Code>
      </Card>
    </div>
  );
}
