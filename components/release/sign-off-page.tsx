"use client";

import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Card, Facts, PageHeader } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Answer, LookBadge } from "@/components/ui/status";
import { baselineLink, planLink, useSignOff } from "@/lib/client/release";
import { comparisonPath, sideLabel } from "@/lib/domain/release/comparison-terms";
import type { SignedReview } from "@/lib/domain/release/review";
import { formatTime, plural } from "@/lib/util/display";
import { capitalised } from "@/lib/util/text";
import { DECISIONS, VERDICTS } from "./looks";
import { Report } from "./report";
import { type ReviewViewState, useReviewView } from "./review-view";

function linked(href: string, text: string): ReactNode {
  return (
    <Link className="link" href={href}>
      {text}
    </Link>
  );
}

function Record({ signOff, view }: { signOff: SignedReview; view: ReviewViewState }): ReactNode {
  const { id, build, decision, verdict, by, at, comment, promotedTo, review } = signOff;
  const { base, head, summary } = review;
  const plan = review.coverage?.plan;
  const overruled = decision === "approved" && verdict !== "pass" ? `, although its verdict was ${verdict}` : "";
  const baseName = capitalised(sideLabel(base));
  return (
    <>
      <PageHeader
        title={
          <>
            {linked("/release/sign-offs", "Sign-offs")} / {build}
          </>
        }
        answer={<Answer look={DECISIONS[decision]}>{`Build ${build} was ${decision} by ${by}${overruled}.`}</Answer>}
        detail="This is the comparison as it stood then. Later uploads, waivers and revisions do not change it."
        actions={
          <>
            <Link className={buttonClass()} href={comparisonPath({ base: base.ref, head: head.ref, plan: plan?.name })}>
              Compare as it is now
            </Link>
            <Button icon={Printer} onClick={() => print()}>
              Print
            </Button>
          </>
        }
      />
      <Card>
        <Facts
          facts={[
            [
              "Verdict",
              <span key="verdict">
                <LookBadge look={VERDICTS[verdict]} /> {summary}
              </span>,
            ],
            ["Comment", comment && <span className="whitespace-pre-wrap">{comment}</span>],
            ["Signed", `${by}, ${formatTime(at)}`],
            ["Build", `${build}, ${plural(head.runs, "run")}`],
            ["Base", base.kind === "baseline" ? linked(baselineLink(base.name, base.revision), baseName) : baseName],
            [
              "Plan",
              plan ? linked(planLink(plan.name, plan.revision), `${plan.name}, revision ${plan.revision}`) : "None",
            ],
            ["Promoted to", promotedTo && linked(baselineLink(promotedTo, 1), `Baseline ${promotedTo}`)],
            [
              "Record",
              <span key="id" className="font-mono text-xs">
                {id}
              </span>,
            ],
          ]}
        />
      </Card>
      <Report review={review} view={view} />
    </>
  );
}

export function SignOffPage({ id }: { id: string }): ReactNode {
  const view = useReviewView();
  return (
    <Loaded query={useSignOff(id, view.params)} height={420}>
      {(signOff) => <Record signOff={signOff} view={view} />}
    </Loaded>
  );
}
