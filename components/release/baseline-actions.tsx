"use client";

import { Plus, Snowflake } from "lucide-react";
import type { ReactNode } from "react";
import type { ButtonLook } from "@/components/ui/button";
import { Action } from "@/components/ui/dialog";
import { Field, type Values } from "@/components/ui/form";
import { send } from "@/lib/client/api";
import { useBuilds } from "@/lib/client/release";
import type { Baseline } from "@/lib/domain/release/baselines";
import { plural } from "@/lib/util/display";

/** A run's address will do as well as its id. */
function sourceOf({ build, runIds: runs }: Values): object {
  const runIds = runs
    ?.split(/[\s,]+/)
    .filter(Boolean)
    .map((each) => each.split("/").at(-1));
  return runIds ? { runIds } : { build };
}

function SourceFields({ build }: { build?: string | null }): ReactNode {
  const builds = useBuilds().data?.items.filter(({ runs }) => runs > 0) ?? [];
  const options = builds.map(({ name, runs }) => ({ value: name, label: `${name} (${plural(runs, "run")})` }));
  return (
    <>
      {options.length > 0 && <Field label="Build" name="build" options={options} defaultValue={build} />}
      <Field
        label="Or only these runs"
        name="runIds"
        rows={2}
        hint="Run ids or links, one a line. Failed, invalid and shortened runs give no numbers."
      />
    </>
  );
}

export function NewBaseline({
  build,
  look,
  onDone,
}: {
  build?: string | null;
  look?: ButtonLook;
  onDone?(made: Baseline): void;
}): ReactNode {
  return (
    <Action
      label="New baseline"
      icon={Snowflake}
      look={look}
      needs="review"
      submit="Freeze"
      onSubmit={(values) =>
        send("POST", "/baselines", { body: { name: values.name, note: values.note, ...sourceOf(values) } })
      }
      onDone={onDone}
    >
      <Field label="Name" name="name" required placeholder="1.2.0" />
      <SourceFields build={build} />
      <Field label="Note" name="note" rows={2} />
    </Action>
  );
}

export function ReviseBaseline({ name, onDone }: { name: string; onDone(): void }): ReactNode {
  return (
    <Action
      label="Add or replace cases"
      title={`Revise baseline ${name}`}
      icon={Plus}
      needs="review"
      submit="Add a revision"
      onSubmit={(values) =>
        send("POST", "/baselines/{name}/revisions", {
          path: { name },
          body: { note: values.note, ...sourceOf(values) },
        })
      }
      onDone={onDone}
    >
      <p className="text-muted">
        Each case that these runs have numbers for is added or replaced. Earlier revisions stay as they are.
      </p>
      <SourceFields />
      <Field label="Note" name="note" rows={2} required />
    </Action>
  );
}
