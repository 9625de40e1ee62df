"use client";

import { uniqBy } from "es-toolkit";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { OutsideLink } from "@/components/ui/page";
import { send } from "@/lib/client/api";
import type { QueryOf } from "@/lib/client/routes";
import type { TriageItem } from "@/lib/domain/regressions/trends";
import { RUNS_TO_LAPSE } from "@/lib/domain/triage/constants";
import { isPresent } from "@/lib/util/collections";
import { formatDate } from "@/lib/util/display";

export type Scope = QueryOf<"/regressions/{id}/acceptance", "PUT">;

const UNTIL = `It opens again if it grows, repeats, is confirmed or lasts ${RUNS_TO_LAPSE} more runs.`;

function whatNext({ state, confirmed }: TriageItem): string | null {
  if (state === "dismissed") return UNTIL;
  if (state !== "open") return null;
  return confirmed
    ? "It closes by itself when the values come back, and reopens if they do not stay."
    : "It may be a blip. It is confirmed if it lasts, and no webhook is told until then.";
}

/** The foot of an opened regression: where it stands, and what a reviewer can do with it. */
export function Decision({ item, scope }: { item: TriageItem; scope: Scope }): ReactNode {
  const target = { path: { id: item.id }, query: scope };
  const acceptances = [item, ...item.cases].map(({ acceptance }) => acceptance).filter(isPresent);
  const undone = item.state === "accepted" ? "/regressions/{id}/acceptance" : "/regressions/{id}/dismissal";
  return (
    <div className="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-2.5">
      <div className="min-w-0 flex-1 basis-64 text-muted [overflow-wrap:anywhere]">
        {uniqBy(acceptances, ({ at }) => at).map(({ by, at, reason, bug }) => (
          <p key={at}>
            Accepted by {by} on {formatDate(at)}: <span className="text-ink">{reason}</span>{" "}
            {bug && <OutsideLink href={bug} />}
          </p>
        ))}
        {whatNext(item)}
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Action
          label="Comment"
          look="quiet"
          needs="review"
          submit="Add comment"
          onSubmit={({ text }) => send("POST", "/regressions/{id}/comments", { ...target, body: { text } })}
        >
          <Field label="Comment" name="text" required rows={4} />
        </Action>
        <Action
          label="Owner and bug"
          look="quiet"
          needs="review"
          submit="Save"
          onSubmit={({ owner = null, bug = null }) =>
            send("PATCH", "/regressions/{id}", { ...target, body: { owner, bug } })
          }
        >
          <Field label="Owner" name="owner" defaultValue={item.owner} />
          <Field label="Bug link" name="bug" type="url" defaultValue={item.bug} />
        </Action>
        {(item.state === "accepted" || item.state === "dismissed") && (
          <Action
            label="Reopen"
            title="Reopen this regression"
            needs="review"
            submit="Reopen"
            onSubmit={() => send("DELETE", undone, target)}
          />
        )}
        {item.state === "open" && (
          <>
            <Action
              label="Dismiss as noise"
              needs="review"
              submit="Dismiss"
              onSubmit={({ reason }) => send("PUT", "/regressions/{id}/dismissal", { ...target, body: { reason } })}
            >
              <p className="text-muted">
                {item.summary}. {UNTIL} A release that has it still fails.
              </p>
              <Field label="Why (optional)" name="reason" rows={2} />
            </Action>
            <Action
              label="Accept as the new level"
              needs="review"
              submit="Accept"
              onSubmit={({ reason, bug }) =>
                send("PUT", "/regressions/{id}/acceptance", { ...target, body: { reason, bug } })
              }
            >
              <p className="text-muted">{item.summary}. A further drop will still be flagged.</p>
              <Field label="Why" name="reason" required rows={3} />
              <Field label="Bug link" name="bug" type="url" defaultValue={item.bug} />
            </Action>
          </>
        )}
      </div>
    </div>
  );
}
