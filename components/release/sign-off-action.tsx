"use client";

import { PenLine } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Notice } from "@/components/ui/status";
import { send } from "@/lib/client/api";
import { signOffLink } from "@/lib/client/release";
import type { Review } from "@/lib/domain/release/review";
import { VERDICTS } from "./looks";

const DECISIONS = [
  { value: "approved", label: "Approve" },
  { value: "rejected", label: "Reject" },
];

export function SignOffAction({ review }: { review: Review }): ReactNode {
  const router = useRouter();
  const { base, head, verdict, summary, coverage, digest } = review;
  if (head.kind !== "build" || base.kind === "run") return null;
  const given = { build: head.name, base: base.ref, plan: coverage?.plan?.name, digest };
  return (
    <Action
      label="Sign off"
      title={`Sign off build ${head.name}`}
      icon={PenLine}
      look="primary"
      needs="review"
      submit="Sign"
      onSubmit={({ decision, comment, promoteTo }) =>
        send("POST", "/sign-offs", { body: { ...given, decision, comment, promoteTo } })
      }
      onDone={({ id }) => router.push(signOffLink(id))}
    >
      <Notice {...VERDICTS[verdict]}>{summary}</Notice>
      <Field
        label="Decision"
        name="decision"
        options={DECISIONS}
        defaultValue={verdict === "pass" ? "approved" : "rejected"}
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
    </Action>
  );
}
