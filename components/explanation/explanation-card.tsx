"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { Differences } from "@/components/ui/differences";
import { Card, Facts, OutsideLink } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { useApi } from "@/lib/client/api";
import { TOPICS, type Topic } from "@/lib/domain/explanation/causes";
import type { Explanation } from "@/lib/domain/explanation/explanation";
import { isOfSpeed } from "@/lib/domain/explanation/words";
import { CauseBadge } from "./reason-line";
import { SplitBars } from "./split-bars";

const TOPIC_LABELS: Record<Topic, string> = {
  change: "Change",
  workload: "Work",
  stall: "Stall",
  queueing: "Queue",
  prefill: "Prefill",
  decode: "Decode",
  "prefix-cache": "Prefix cache",
  speculation: "Speculation",
  "kv-pressure": "KV cache",
  sweep: "Sweep",
  differences: "What differs",
  unrecorded: "Not recorded",
};

function Evidence({ of, withDifferences }: { of: Explanation; withDifferences: boolean }): ReactNode {
  const { cause, claims, differences, commitRange } = of;
  const factOf = (topic: Topic): ReactNode => {
    const texts = claims.filter((claim) => claim.topic === topic).map(({ text }) => text);
    if (texts.length === 0) return null;
    if (topic === "differences")
      return withDifferences ? (
        <div className="pt-0.5">
          <Differences differences={differences} most={differences.length} />
          {commitRange && <OutsideLink href={commitRange}>The commits between them</OutsideLink>}
        </div>
      ) : null;
    return texts.map((text) => (
      <p key={text} className={clsx(topic === cause && "font-medium")}>
        {text}
      </p>
    ));
  };
  return <Facts facts={TOPICS.map((topic) => [TOPIC_LABELS[topic], factOf(topic)])} />;
}

interface ExplanationCardProps {
  /** A run's id. */
  base: string;
  head: string;
  /** The metrics that are known to have regressed. */
  regressed?: string[];
  title?: ReactNode;
  anchor?: string;
  /** False where the page has its own list of what differs. */
  differences?: boolean;
  /** For a row that already shows the reason: no frame, and no summary. */
  bare?: boolean;
}

export function ExplanationCard(props: ExplanationCardProps): ReactNode {
  const { base, head, regressed, title = "Why", anchor, differences = true, bare } = props;
  const query = useApi("/explanation", {
    query: { base: `run:${base}`, head: `run:${head}`, regressed: regressed?.join(",") },
    enabled: isOfSpeed(regressed),
  });
  if (!isOfSpeed(regressed)) return null;
  const body = (
    <Loaded query={query} height={200}>
      {(explanation) => (
        <div className="@container flex flex-col gap-4">
          {!bare && (
            <p className="max-w-4xl font-medium text-[15px] leading-6 [overflow-wrap:anywhere]">
              <CauseBadge cause={explanation.cause} /> {explanation.summary}
            </p>
          )}
          <div className={clsx("grid items-start gap-x-10 gap-y-4", explanation.split && "@4xl:grid-cols-[2fr_3fr]")}>
            {explanation.split && <SplitBars split={explanation.split} />}
            <Evidence of={explanation} withDifferences={differences} />
          </div>
        </div>
      )}
    </Loaded>
  );
  return bare ? (
    body
  ) : (
    <Card title={title} anchor={anchor}>
      {body}
    </Card>
  );
}
