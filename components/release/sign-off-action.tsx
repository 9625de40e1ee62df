"use client";

import { useQueryClient } from "@tanstack/react-query";
import { PenLine } from "lucide-react";
import { useRouter } from "next/navigation";
import { Fragment, type ReactNode, useState } from "react";
import { Action } from "@/components/ui/dialog";
import { Field, type Values } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import { ApiError, send } from "@/lib/client/api";
import { signOffLink } from "@/lib/client/release";
import type { Review } from "@/lib/domain/release/review";
import type { SignOff } from "@/lib/domain/release/sign-off";
import { plural } from "@/lib/util/display";
import { VERDICTS } from "./looks";

const DECISIONS = [
  { value: "approved", label: "Approve" },
  { value: "rejected", label: "Reject" },
];

const REGRESSIONS = [
  { value: "keep", label: "Keep the base's numbers" },
  { value: "accept", label: "Accept the new numbers" },
];

/** What was chosen and written is about one comparison, so it is cleared when that changes under the open dialog. */
function Decision({ review: { head, verdict, summary, digest, regressedCount } }: { review: Review }): ReactNode {
  const [opened] = useState(digest);
  const [changed, setChanged] = useState(false);
  if (digest !== opened && !changed) setChanged(true);
  return (
    <Fragment key={digest}>
      {changed && (
        <p role="status" className="font-medium text-warn">
          The comparison changed while this was open. Read it, and decide again.
        </p>
      )}
      <Notice {...VERDICTS[verdict]}>{summary}</Notice>
      <Field
        required
        label="Decision"
        name="decision"
        options={changed ? [{ value: "", label: "Choose" }, ...DECISIONS] : DECISIONS}
        defaultValue={changed ? "" : verdict === "pass" ? "approved" : "rejected"}
      />
      <Field
        label="Comment"
        name="comment"
        rows={3}
        hint={verdict === "pass" ? undefined : "Approving anything but a pass needs a written reason."}
      />
      <Field
        label="Promote to baseline"
        name="promoteTo"
        placeholder={`A name, such as ${head.name}`}
        hint="Optional. An approved build becomes the baseline that later builds are held to."
      />
      {regressedCount > 0 && (
        <Field
          label={`If promoted, for ${plural(regressedCount, "regressed case")}`}
          name="regressions"
          options={REGRESSIONS}
          hint="A regression that was accepted on Trends is promoted either way."
        />
      )}
    </Fragment>
  );
}

export function SignOffAction({ review }: { review: Review }): ReactNode {
  const [router, queries] = [useRouter(), useQueryClient()];
  const { base, head, coverage, digest } = review;
  if (head.kind !== "build" || base.kind === "run" || base.kind === "branch") return null;
  const given = { build: head.name, base: base.ref, plan: coverage?.plan?.name, digest };
  const sign = ({ decision, comment, promoteTo, regressions }: Values): Promise<SignOff> =>
    send("POST", "/sign-offs", {
      body: { ...given, decision, comment, promoteTo, acceptRegressions: regressions === "accept" },
    }).catch(async (error: unknown) => {
      // Without the newer comparison, every later try would be refused too.
      if (error instanceof ApiError && error.status === 409) await queries.invalidateQueries();
      throw error;
    });
  return (
    <Action
      label="Sign off"
      title={`Sign off build ${head.name}`}
      icon={PenLine}
      look="primary"
      needs="review"
      submit="Sign"
      onSubmit={sign}
      onDone={({ id }) => router.push(signOffLink(id))}
    >
      <Decision review={review} />
    </Action>
  );
}
