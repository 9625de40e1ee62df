"use client";

import { type ReactNode, useState } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Card, OutsideLink } from "@/components/ui/page";
import { send } from "@/lib/client/api";
import type { Reparsed } from "@/lib/domain/ingest/reparse";
import type { Settings } from "@/lib/domain/settings/settings";
import { plural } from "@/lib/util/display";

function Reparse(): ReactNode {
  const [batches, setBatches] = useState<Reparsed[]>([]);
  async function reparseAll(): Promise<void> {
    const done: Reparsed[] = [];
    do {
      done.push(await send("POST", "/reparse", { body: { cursor: done.at(-1)?.nextCursor ?? undefined } }));
      setBatches([...done]);
    } while (done.at(-1)?.nextCursor);
  }
  const total = (name: "runs" | "changed" | "added"): number => batches.reduce((sum, batch) => sum + batch[name], 0);
  const tally =
    batches.length > 0 &&
    `${plural(total("runs"), "run")} read again: ${total("changed")} changed and ${total("added")} added.`;
  const action = (
    <Action label="Reparse every run" needs="admin" submit="Reparse" onSubmit={reparseAll}>
      <p className="text-muted">{tally || "Verdicts may change. Keep this page open until it ends."}</p>
    </Action>
  );
  return (
    <Card title="Reparse" actions={action}>
      <p className="text-muted">
        Rebuilds runs from their stored files with today's readers and log patterns. Ids, edited labels, limits and
        people's decisions stay.
      </p>
      <div role="status" className="mt-2 empty:hidden">
        {tally}
        {batches
          .flatMap(({ problems }) => problems)
          .map((problem) => (
            <p key={problem} className="text-warn">
              {problem}
            </p>
          ))}
      </div>
    </Card>
  );
}

export function GeneralSection({ settings: { general } }: { settings: Settings }): ReactNode {
  const edit = (
    <Action
      label="Edit"
      title="Repository"
      needs="admin"
      submit="Save"
      onSubmit={({ repositoryUrl }) =>
        send("PUT", "/settings/general", { body: { repositoryUrl: repositoryUrl ?? null } })
      }
    >
      <Field
        label="GitHub or GitLab address"
        name="repositoryUrl"
        type="url"
        defaultValue={general.repositoryUrl}
        placeholder="https://github.com/NVIDIA/TensorRT-LLM"
      />
    </Action>
  );
  return (
    <>
      <Card title="Repository" actions={edit}>
        <p className="text-muted">
          {general.repositoryUrl ? (
            <>
              A regression links to its range of commits in <OutsideLink href={general.repositoryUrl} />.
            </>
          ) : (
            "Not set. With it, a regression links to the commits between its last good and first bad builds."
          )}
        </p>
      </Card>
      <Reparse />
    </>
  );
}
