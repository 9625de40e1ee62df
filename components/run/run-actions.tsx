"use client";

import { Ban, Pencil, TrendingDown, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Action } from "@/components/ui/dialog";
import { Field, type Values } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { send } from "@/lib/client/api";
import { caseLink } from "@/lib/client/links";
import type { Run } from "@/lib/domain/runs/run";
import { LABEL_FIELDS, LabelFields } from "./label-fields";

/** Only what was changed is sent, so that the rest can still improve with a reparse. */
function changesTo(run: Run, values: Values): Record<string, string | number | null> {
  const typed = LABEL_FIELDS.map(
    (field) =>
      [
        field.name,
        "type" in field && values[field.name] ? Number(values[field.name]) : (values[field.name] ?? null),
      ] as const,
  );
  return Object.fromEntries(typed.filter(([name, value]) => value !== run[name]));
}

export function RunActions({ run }: { run: Run }): ReactNode {
  return (
    <>
      <Link className={buttonClass()} href={caseLink(run.caseId, { run: run.id })}>
        <TrendingDown size={14} aria-hidden />
        History
      </Link>
      <Action
        label="Edit labels"
        icon={Pencil}
        needs="review"
        wide
        look={run.hardware ? "plain" : "primary"}
        submit="Save"
        onSubmit={(values) => send("PATCH", "/runs/{id}", { path: { id: run.id }, body: changesTo(run, values) })}
      >
        <p className="text-muted">
          The run moves to the case that its labels name, and is judged again by the gate rules that were in force for
          them when it was posted.
        </p>
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-3">
          <LabelFields values={run} />
        </div>
      </Action>
      {run.excluded ? (
        <Action
          label="Restore"
          title="Let this run count again"
          icon={Undo2}
          needs="review"
          submit="Restore"
          onSubmit={() => send("DELETE", "/runs/{id}/exclusion", { path: { id: run.id } })}
        />
      ) : (
        <Action
          label="Exclude"
          title="Exclude this run"
          icon={Ban}
          needs="review"
          submit="Exclude"
          onSubmit={({ reason }) => send("PUT", "/runs/{id}/exclusion", { path: { id: run.id }, body: { reason } })}
        >
          <p className="text-muted">
            For a run that says nothing of the build, such as one on a faulty node. It stays visible, but counts toward
            no reference, baseline or comparison.
          </p>
          <Field label="Reason" name="reason" required rows={2} />
        </Action>
      )}
    </>
  );
}
