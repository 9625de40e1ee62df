"use client";

import { useQuery } from "@tanstack/react-query";
import { omit } from "es-toolkit";
import { ChevronRight, Pencil, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/states";
import { send } from "@/lib/client/api";
import type { ChangedRuns, EditableField, EditGroup } from "@/lib/domain/runs/selection";
import { plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { EditedField } from "./edited-field";
import { type RunsActionProps, theseRuns } from "./run-changes";

interface GroupLook {
  title: string;
  note?: string;
  /** For a group that takes keys of the team's own. */
  adds?: { what: string; prefix: string; example: string };
}

const GROUPS: Record<EditGroup, GroupLook> = {
  case: { title: "Case" },
  provenance: { title: "Provenance" },
  profile: { title: "Serving settings", adds: { what: "setting", prefix: "profile.", example: "max_batch_size" } },
  env: { title: "Environment", adds: { what: "variable", prefix: "env.", example: "driver" } },
  label: { title: "Labels", adds: { what: "label", prefix: "label.", example: "team" } },
  gating: {
    title: "Limits and outcome",
    note: "An edit can only tighten a limit or worsen an outcome, and clearing one takes that edit back. Excuse a failure with a waiver.",
    adds: { what: "limit", prefix: "", example: "max.ttft.p99" },
  },
};
const OPEN_AT_FIRST: EditGroup[] = ["case", "provenance"];

/** By key. Null clears a field, and one that is absent stays as it is. */
type Changes = Partial<Record<string, string | null>>;

interface NewKey {
  id: number;
  group: EditGroup;
  name: string;
  value: string;
}

function NewKeyRow({ row, onChange }: { row: NewKey; onChange(row: NewKey | null): void }): ReactNode {
  const { what, example } = GROUPS[row.group].adds ?? {};
  const input = (part: "name" | "value", placeholder: string): ReactNode => (
    <input
      aria-label={`The new ${what}'s ${part}`}
      placeholder={placeholder}
      required={Boolean(row.name || row.value)}
      pattern=".*\S.*"
      className="control flex-1"
      value={row[part]}
      onChange={({ target }) => onChange({ ...row, [part]: target.value })}
    />
  );
  return (
    <div className="flex items-center gap-2">
      {input("name", `Name, such as ${example}`)}
      {input("value", "Value")}
      <Button look="quiet" icon={X} aria-label={`Remove the new ${what}`} onClick={() => onChange(null)} />
    </div>
  );
}

function Group({ group, count, children }: { group: EditGroup; count: number; children: ReactNode }): ReactNode {
  const { title, note, adds } = GROUPS[group];
  return (
    <details open={OPEN_AT_FIRST.includes(group)} className="group not-first:border-t">
      <summary className="flex list-none items-center gap-1.5 py-2 font-semibold -outline-offset-2">
        <ChevronRight size={14} className="text-muted group-open:rotate-90" aria-hidden />
        {title}
        {adds?.prefix && count > 0 && <span className="font-normal text-muted">{count}</span>}
      </summary>
      <div className="flex flex-col gap-2 pb-3">
        {note && <p className="text-muted">{note}</p>}
        {children}
      </div>
    </details>
  );
}

interface EditFormProps extends RunsActionProps {
  fields: EditableField[];
  onCancel(): void;
}

/** Only what was changed is sent, so that the rest can still improve with a reparse. */
function EditForm({ ids, fields, onDone, onCancel }: EditFormProps): ReactNode {
  const [changes, setChanges] = useState<Changes>({});
  const [added, setAdded] = useState<NewKey[]>([]);
  const named = added.filter(({ name }) => name.trim());
  const edit = Object.fromEntries([
    ...Object.entries(changes).map(([key, value]) => [key, value?.trim() || null]),
    ...named.map(({ group, name, value }) => [`${GROUPS[group].adds?.prefix}${name.trim()}`, value.trim()]),
  ]);
  const changed = [
    ...fields.filter(({ key }) => key in changes).map(({ label }) => label),
    ...named.map(({ name }) => name),
  ];

  function groupOf(group: EditGroup): ReactNode {
    const [own, { adds }] = [fields.filter((field) => field.group === group), GROUPS[group]];
    const blank = { id: (added.at(-1)?.id ?? 0) + 1, group, name: "", value: "" };
    return (
      <Group key={group} group={group} count={own.length}>
        <div
          className={`grid gap-x-3 gap-y-2 empty:hidden ${adds?.prefix ? "sm:grid-cols-2" : "grid-cols-2 sm:grid-cols-4"}`}
        >
          {own.map((field) => (
            <EditedField
              key={field.key}
              field={field}
              typed={changes[field.key]}
              onChange={(value) =>
                setChanges(value === undefined ? omit(changes, [field.key]) : { ...changes, [field.key]: value })
              }
            />
          ))}
        </div>
        {added
          .filter((row) => row.group === group)
          .map((row) => (
            <NewKeyRow
              key={row.id}
              row={row}
              onChange={(now) => setAdded(added.flatMap((each) => (each === row ? (now ?? []) : each)))}
            />
          ))}
        {adds && (
          <Button look="quiet" icon={Plus} className="self-start" onClick={() => setAdded([...added, blank])}>
            Add a {adds.what}
          </Button>
        )}
      </Group>
    );
  }

  return (
    <Form<ChangedRuns>
      submit={ids.length === 1 ? "Save" : `Save ${plural(ids.length, "run")}`}
      disabled={changed.length === 0}
      onSubmit={() => send("PATCH", "/runs", { body: { ids, fields: edit } })}
      onDone={onDone}
      onCancel={onCancel}
    >
      <p className="text-muted">
        A run moves to the case that its fields name, and is judged again by the gate rules that were in force when it
        was posted.
      </p>
      <div className="-mx-5 max-h-[max(12rem,100dvh-21rem)] overflow-y-auto border-y px-5">
        {(Object.keys(GROUPS) as EditGroup[]).map(groupOf)}
      </div>
      <p className="text-muted [overflow-wrap:anywhere]">
        {changed.length > 0 ? `To be changed: ${listInWords(changed, 6)}.` : "What you leave alone stays as it is."}
      </p>
    </Form>
  );
}

function LoadedEditForm(props: Omit<EditFormProps, "fields">): ReactNode {
  const { ids } = props;
  const query = useQuery({
    queryKey: ["/run-fields", ids],
    queryFn: ({ signal }) => send("POST", "/run-fields", { body: { ids }, signal }),
    // What was read for an earlier edit must not be taken for the runs' present values.
    gcTime: 0,
  });
  return (
    <Loaded query={query} height={420}>
      {({ fields }) => <EditForm {...props} fields={fields} />}
    </Loaded>
  );
}

export function EditRuns({ ids, look, onDone }: RunsActionProps & { look?: ButtonLook }): ReactNode {
  return (
    <DialogButton label="Edit" title={`Edit ${theseRuns(ids)}`} icon={Pencil} look={look} needs="review" wide>
      {(close) => (
        <LoadedEditForm
          ids={ids}
          onCancel={close}
          onDone={(result) => {
            close();
            onDone?.(result);
          }}
        />
      )}
    </DialogButton>
  );
}
