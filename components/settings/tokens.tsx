"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Code } from "@/components/ui/code";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Badge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import type { CreatedToken, Token } from "@/lib/domain/access/tokens";
import { formatDate } from "@/lib/util/display";
import { ListSection, removeColumn } from "./section";

const ROLES = [
  { value: "upload", label: "upload: post results" },
  { value: "read", label: "read: only look" },
  { value: "review", label: "review: also baselines, waivers and sign-off" },
  { value: "admin", label: "admin: also tokens and settings" },
];

const COLUMNS: Column<Token>[] = [
  {
    header: "Name",
    wide: true,
    cell: ({ name, revokedAt }) => (
      <>
        {name} {revokedAt && <Badge tone="neutral">Revoked {formatDate(revokedAt)}</Badge>}
      </>
    ),
  },
  { header: "Role", cell: ({ role }) => role },
  { header: "Made", cell: ({ createdAt }) => formatDate(createdAt) },
  removeColumn(
    ({ id }) => send("DELETE", "/tokens/{id}", { path: { id } }),
    ({ name }) => `Revoke ${name}? Whatever uses it is refused at once.`,
    { label: "Revoke", unless: ({ revokedAt }) => revokedAt },
  ),
];

export function TokensSection(): ReactNode {
  const [made, setMade] = useState<CreatedToken | null>(null);
  const add = (
    <Action
      label="Make a token"
      icon={Plus}
      needs="admin"
      submit="Make"
      onSubmit={({ name, role }) => send("POST", "/tokens", { body: { name, role } })}
      onDone={setMade}
    >
      <Field
        label="Name"
        name="name"
        required
        hint="The person or job that will hold it. It appears in the audit trail."
      />
      <Field label="Role" name="role" options={ROLES} />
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
