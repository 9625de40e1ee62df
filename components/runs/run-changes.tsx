"use client";

import { Ban, Trash2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { send } from "@/lib/client/api";
import type { ChangedRuns, DeletedRuns } from "@/lib/domain/runs/selection";
import { plural } from "@/lib/util/display";

/** Each of these serves one run on its own page, and many on the Runs page. */
export interface RunsActionProps<Result = ChangedRuns> {
  ids: string[];
  onDone?(result: Result): void;
}

export const theseRuns = (ids: string[]): string => (ids.length === 1 ? "this run" : plural(ids.length, "run"));

export function ExcludeRuns({ ids, onDone }: RunsActionProps): ReactNode {
  return (
    <Action
      label="Exclude"
      title={`Exclude ${theseRuns(ids)}`}
      icon={Ban}
      needs="review"
      submit="Exclude"
      onSubmit={({ reason }) => send("POST", "/run-exclusions", { body: { ids, reason } })}
      onDone={onDone}
    >
      <p className="text-muted">
        For a run that says nothing of the build, such as one on a faulty node. It stays visible, but counts toward no
        reference, baseline or comparison.
      </p>
      <Field label="Reason" name="reason" required rows={2} />
    </Action>
  );
}

export function IncludeRuns({ ids, onDone }: RunsActionProps): ReactNode {
  return (
    <Action
      label="Include"
      title={`Let ${theseRuns(ids)} count again`}
      icon={Undo2}
      needs="review"
      submit="Include"
      onSubmit={() => send("POST", "/run-exclusions", { body: { ids, reason: null } })}
      onDone={onDone}
    >
      {ids.length > 1 && <p className="text-muted">Those that are not excluded stay as they are.</p>}
    </Action>
  );
}

interface DeleteRunsProps extends RunsActionProps<DeletedRuns> {
  /** Called before the page's data is fetched again, for a page that would find its run gone. */
  onGone?(): void;
}

export function DeleteRuns({ ids, onDone, onGone }: DeleteRunsProps): ReactNode {
  async function remove(): Promise<DeletedRuns> {
    const result = await send("POST", "/run-deletions", { body: { ids } });
    onGone?.();
    return result;
  }
  return (
    <Action
      label="Delete"
      title={`Delete ${theseRuns(ids)}?`}
      icon={Trash2}
      needs="admin"
      submit={`Delete ${theseRuns(ids)}`}
      submitLook="danger"
      onSubmit={remove}
      onDone={onDone}
    >
      <p className="text-muted">
        This cannot be undone. The files that no other run uses are erased, and later runs are judged again. To keep a
        run but stop it counting, exclude it.
      </p>
    </Action>
  );
}
