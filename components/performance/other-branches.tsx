"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Empty } from "@/components/ui/states";
import { listInWords } from "@/lib/util/text";

export const NOTHING_ON_MAIN = "Nothing to chart on the main branch";
const MOST_OFFERED = 4;

interface OtherBranchesProps {
  workload: string;
  branches: string[];
  onChoose(branch: string): void;
}

/** In place of the charts, when main has nothing to draw and other branches do. */
export function OtherBranches({ workload, branches, onChoose }: OtherBranchesProps): ReactNode {
  return (
    <Card>
      <Empty title={`${workload} has runs on ${listInWords(branches)}`}>
        Charts show the main branch unless you choose another. If your team develops on{" "}
        {branches.length > 1 ? "one of these" : "this one"},{" "}
        <Link className="link" href="/settings?section=branches">
          make it main in Settings
        </Link>
        .
        <div className="mt-3 flex flex-wrap justify-center gap-2">
          {branches.slice(0, MOST_OFFERED).map((branch) => (
            <Button key={branch} className="max-w-full" onClick={() => onChoose(branch)}>
              <span className="truncate">Show {branch}</span>
            </Button>
          ))}
        </div>
      </Empty>
    </Card>
  );
}
