"use client";

import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Card, Facts } from "@/components/ui/page";
import { send } from "@/lib/client/api";
import type { Settings } from "@/lib/domain/settings/settings";

const namesIn = (text = ""): string[] => text.split(/[\s,]+/).filter(Boolean);

function Names({ names, children }: { names: string[]; children: string }): ReactNode {
  return (
    <>
      <div className="flex flex-wrap gap-1">
        {names.map((name) => (
          <code key={name} className="rounded bg-raised px-1.5 py-0.5 text-xs">
            {name}
          </code>
        ))}
        {names.length === 0 && "None"}
      </div>
      <p className="mt-1 mb-2 text-muted text-xs">{children}</p>
    </>
  );
}

export function BranchesSection({ settings: { branches } }: { settings: Settings }): ReactNode {
  const edit = (
    <Action
      label="Edit"
      title="Branches"
      needs="admin"
      submit="Save"
      onSubmit={({ main, release }) =>
        send("PUT", "/settings/branches", { body: { main: namesIn(main), release: namesIn(release) } })
      }
    >
      <p className="text-muted">Separate names with commas. A change also holds for the runs already posted.</p>
      <Field label="Main" name="main" required defaultValue={branches.main.join(", ")} />
      <Field label="Releases" name="release" defaultValue={branches.release.join(", ")} placeholder="release/*" />
    </Action>
  );
  return (
    <Card
      title="Branches"
      note="In a name, * stands for any text. Runs on any other branch, such as a pull request's, count only where you choose that branch."
      actions={edit}
    >
      <Facts
        facts={[
          [
            "Main",
            <Names key="main" names={branches.main}>
              Where development lands. Its runs make the histories, the charts and the regressions.
            </Names>,
          ],
          [
            "Releases",
            <Names key="release" names={branches.release}>
              Where releases are cut from. Their runs also count on the Overview, Accuracy and Failures.
            </Names>,
          ],
        ]}
      />
    </Card>
  );
}
