"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Code } from "@/components/ui/code";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Badge, Notice } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import { stateOf } from "@/lib/domain/access/token-state";
import type { CreatedToken, Token } from "@/lib/domain/access/tokens";
import { formatDate, formatTime } from "@/lib/util/display";
import { ListSection } from "./section";

export const ROLE_OPTIONS = [
  { value: "upload", label: "upload: post results" },
  { value: "read", label: "read: only look" },
  { value: "review", label: "review: also baselines, waivers and sign-off" },
  { value: "admin", label: "admin: also tokens and settings" },
];

function ExpiryField({ current }: { current?: string | null }): ReactNode {
  return (
    <Field
      label="Last day"
      name="expiresAt"
      type="date"
      min={formatDate(Date.now())}
      defaultValue={current && formatDate(current)}
      hint="In UTC. Leave it empty for a token that never expires."
    />
  );
}

function TokenActions({ token: { id, name, expiresAt, lastAdminWarning } }: { token: Token }): ReactNode {
  const warning = lastAdminWarning && <Notice tone="warn">{lastAdminWarning}</Notice>;
  return (
    <span className="-my-1 flex justify-end gap-1">
      <Action
        label="Expiry"
        title={`When ${name} expires`}
        look="quiet"
        needs="admin"
        submit="Save"
        onSubmit={({ expiresAt = null }) => send("PATCH", "/tokens/{id}", { path: { id }, body: { expiresAt } })}
      >
        {warning}
        <ExpiryField current={expiresAt} />
      </Action>
      <Action
        label="Revoke"
        title={`Revoke ${name}? Whatever uses it is refused at once.`}
        look="quiet"
        needs="admin"
        submit="Revoke"
        onSubmit={() => send("DELETE", "/tokens/{id}", { path: { id } })}
      >
        {warning}
      </Action>
    </span>
  );
}

const COLUMNS: Column<Token>[] = [
  {
    header: "Name",
    wide: true,
    cell: (token) => (
      <>
        {token.name} {token.revokedAt && <Badge tone="neutral">Revoked {formatDate(token.revokedAt)}</Badge>}
        {stateOf(token, Date.now()) === "expired" && <Badge tone="warn">Expired</Badge>}
      </>
    ),
  },
  { header: "Role", cell: ({ role }) => role },
  { header: "Made", cell: ({ createdAt }) => formatDate(createdAt) },
  { header: "Last used", cell: ({ lastUsedAt }) => (lastUsedAt ? formatTime(lastUsedAt) : "Not seen") },
  { header: "Expires", cell: ({ expiresAt }) => (expiresAt ? formatDate(expiresAt) : "Never") },
  {
    header: "Actions",
    hideHeader: true,
    cell: (token) => stateOf(token, Date.now()) === "live" && <TokenActions token={token} />,
  },
];

export function TokensSection(): ReactNode {
  const [made, setMade] = useState<CreatedToken | null>(null);
  const add = (
    <Action
      label="Make a token"
      icon={Plus}
      needs="admin"
      submit="Make"
      onSubmit={({ name, role, expiresAt }) => send("POST", "/tokens", { body: { name, role, expiresAt } })}
      onDone={setMade}
    >
      <Field
        label="Name"
        name="name"
        required
        hint="The person or job that will hold it. It appears in the audit trail."
      />
      <Field label="Role" name="role" options={ROLE_OPTIONS} />
      <ExpiryField />
    </Action>
  );
  return (
    <>
      {made && (
        <Card
          title={`The token for ${made.name}`}
          note="Copy it now. Only its hash is stored, so it cannot be shown again."
        >
          <Code copyable>{made.token}</Code>
        </Card>
      )}
      <Loaded query={useApi("/tokens", { query: { limit: 500 } })}>
        {({ items }) => (
          <ListSection
            title="Tokens"
            note="Each role can do all that the one before it can: read, upload, review, admin."
            actions={add}
            empty="No tokens besides STRESSBOARD_TOKEN."
            rows={items}
            keyOf={({ id }) => id}
            columns={COLUMNS}
          />
        )}
      </Loaded>
    </>
  );
}
