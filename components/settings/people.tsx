"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Loaded } from "@/components/ui/states";
import { Badge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import { useSession } from "@/lib/client/session";
import type { Person } from "@/lib/domain/access/people";
import type { ListedSession } from "@/lib/domain/access/sessions";
import { formatTime } from "@/lib/util/display";
import { ListSection, RemoveAction, removeColumn } from "./section";
import { ROLE_OPTIONS } from "./tokens";

const ALL = { query: { limit: 500 } };
const SOURCES = { settings: "set here", claim: "from the provider", default: "by default" };
const CHOICES = [
  { value: "", label: "Whatever the provider's claim gives" },
  ...ROLE_OPTIONS,
  { value: "none", label: "none: cannot sign in" },
];

function PersonActions({ person: { id, name, assignedRole } }: { person: Person }): ReactNode {
  const path = { id };
  return (
    <span className="-my-1 flex justify-end gap-1">
      <Action
        label="Role"
        title={`The role of ${name}`}
        look="quiet"
        needs="admin"
        submit="Save"
        onSubmit={({ role = null }) => send("PATCH", "/people/{id}", { path, body: { role } })}
      >
        <Field label="Role" name="role" options={CHOICES} defaultValue={assignedRole} hint="It holds at once." />
      </Action>
      <RemoveAction
        label="Sign out"
        question={`Sign ${name} out of every browser?`}
        remove={() => send("DELETE", "/people/{id}/sessions", { path })}
      />
      <RemoveAction
        question={`Forget ${name}, with the role set here?`}
        remove={() => send("DELETE", "/people/{id}", { path })}
      />
    </span>
  );
}

const PEOPLE: Column<Person>[] = [
  {
    header: "Name",
    wide: true,
    cell: ({ name, email }) => (
      <>
        {name} {email !== name && <span className="text-muted">{email}</span>}
      </>
    ),
  },
  {
    header: "Role",
    cell: ({ role, roleFrom }) => (
      <>
        {role ?? <Badge tone="warn">No access</Badge>}{" "}
        <span className="text-muted">{roleFrom && SOURCES[roleFrom]}</span>
      </>
    ),
  },
  { header: "Last sign-in", cell: ({ lastSignInAt }) => (lastSignInAt ? formatTime(lastSignInAt) : "Not yet") },
  { header: "Actions", hideHeader: true, cell: (person) => <PersonActions person={person} /> },
];

const SESSIONS: Column<ListedSession>[] = [
  {
    header: "Who",
    wide: true,
    cell: ({ name, kind, current }) => (
      <>
        {name} {kind === "token" && <span className="text-muted">token</span>}{" "}
        {current && <Badge tone="accent">This browser</Badge>}
      </>
    ),
  },
  { header: "Browser", cell: ({ browser }) => browser },
  { header: "Last used", cell: ({ lastUsedAt }) => formatTime(lastUsedAt) },
  { header: "Expires", cell: ({ expiresAt }) => formatTime(expiresAt) },
  removeColumn(
    ({ id }) => send("DELETE", "/sessions/{id}", { path: { id } }),
    ({ name }) => `End this session of ${name}?`,
    { label: "End" },
  ),
];

export function PeopleSection(): ReactNode {
  const provider = useSession().data?.provider;
  const add = provider && (
    <Action
      label="Add a person"
      icon={Plus}
      needs="admin"
      submit="Add"
      onSubmit={({ email, role }) => send("POST", "/people", { body: { email, role } })}
    >
      <Field label="Email" name="email" type="email" required hint="The provider must have verified it." />
      <Field label="Role" name="role" options={ROLE_OPTIONS} />
    </Action>
  );
  return (
    <Loaded query={useApi("/people", ALL)}>
      {({ items }) => (
        <ListSection
          title="People"
          note="Sign-offs, waivers and the audit trail carry their names. A role set here outranks the provider's."
          actions={add}
          empty={
            provider
              ? `Nobody has signed in with ${provider.name} yet.`
              : "Start the server with STRESSBOARD_OIDC_ISSUER, and people can sign in as themselves."
          }
          rows={items}
          keyOf={({ id }) => id}
          columns={PEOPLE}
        />
      )}
    </Loaded>
  );
}

export function SessionsSection(): ReactNode {
  return (
    <Loaded query={useApi("/sessions", ALL)}>
      {({ items }) => (
        <ListSection
          title="Sessions"
          note="The browsers that are signed in."
          empty="None."
          rows={items}
          keyOf={({ id }) => id}
          columns={SESSIONS}
        />
      )}
    </Loaded>
  );
}
