"use client";

import { CircleCheck, CircleX, Plus, RotateCw } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Action } from "@/components/ui/dialog";
import { ErrorLine, Field, type Values } from "@/components/ui/form";
import { Card } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { Badge, type Look } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send, useApi, useWrite } from "@/lib/client/api";
import type {
  CreatedWebhook,
  DeliveryState,
  Webhook,
  WebhookEvent,
  WebhookFormat,
} from "@/lib/domain/webhooks/webhook";
import { formatTime, plural } from "@/lib/util/display";
import { ListSection, removeColumn } from "./section";

const REFRESH_MS = 2000;
const FORMATS: Record<WebhookFormat, string> = { json: "Signed JSON", slack: "Slack" };
const EVENTS: Record<WebhookEvent, string> = {
  failure: "A failed or invalid run",
  regression: "A new regression",
  "sign-off": "A sign-off",
};
const STATES: Record<DeliveryState["state"], Look & { label: string }> = {
  delivered: { tone: "good", icon: CircleCheck, label: "Delivered" },
  waiting: { tone: "warn", icon: RotateCw, label: "Retrying" },
  "given-up": { tone: "bad", icon: CircleX, label: "Given up" },
};

function LastDelivery({ state, at, error, attempts }: DeliveryState): ReactNode {
  const { label, ...look } = STATES[state];
  return (
    <>
      <Badge {...look}>{label}</Badge> <span className="text-muted">{formatTime(at)}</span>
      {error && (
        <p className="mt-0.5 text-muted text-xs">
          {error} {plural(attempts, "try", "tries")}.
        </p>
      )}
    </>
  );
}

function SendTest({ id }: { id: string }): ReactNode {
  const write = useWrite(() => send("POST", "/webhooks/{id}/test", { path: { id } }));
  return (
    <div className="-my-1">
      <Button look="quiet" disabled={write.isPending} onClick={() => write.mutate(undefined)}>
        Send a test
      </Button>
      <ErrorLine error={write.error} />
    </div>
  );
}

const COLUMNS: Column<Webhook>[] = [
  { header: "Address", wide: true, cell: ({ url }) => <span className="font-mono text-xs">{url}</span> },
  { header: "Format", cell: ({ format }) => FORMATS[format] },
  { header: "Events", cell: ({ events }) => events.join(", ") },
  {
    header: "Last message",
    cell: ({ lastDelivery }) =>
      lastDelivery ? <LastDelivery {...lastDelivery} /> : <span className="text-muted">None yet</span>,
  },
  { header: "Test", hideHeader: true, cell: ({ id }) => <SendTest id={id} /> },
  removeColumn(
    ({ id }) => send("DELETE", "/webhooks/{id}", { path: { id } }),
    ({ url }) => `Remove ${url}? Messages that still wait for it are dropped.`,
  ),
];

function add({ url, format, ...ticked }: Values): Promise<CreatedWebhook> {
  return send("POST", "/webhooks", { body: { url, format, events: Object.keys(ticked) } });
}

function AddWebhook({ onDone }: { onDone(made: CreatedWebhook): void }): ReactNode {
  return (
    <Action label="Add a webhook" icon={Plus} needs="admin" submit="Add" onSubmit={add} onDone={onDone}>
      <Field label="Address" name="url" type="url" required autoComplete="off" hint="Redirects are not followed." />
      <Field
        label="Format"
        name="format"
        options={Object.entries(FORMATS).map(([value, label]) => ({ value, label }))}
      />
      <fieldset className="flex flex-col gap-1">
        <legend className="mb-1 font-medium text-xs">Send a message for</legend>
        {Object.entries(EVENTS).map(([event, label]) => (
          <label key={event} className="flex items-center gap-2 py-0.5">
            <input type="checkbox" name={event} defaultChecked className="accent-accent" />
            {label}
          </label>
        ))}
      </fieldset>
    </Action>
  );
}

export function WebhooksSection(): ReactNode {
  const [made, setMade] = useState<CreatedWebhook | null>(null);
  const query = useApi("/webhooks", { query: { limit: 500 } });
  const { refetch } = query;
  // Messages go in the background, so a test's result arrives after its request is answered.
  useEffect(() => {
    const timer = setInterval(() => document.hidden || refetch({ cancelRefetch: false }), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refetch]);
  return (
    <>
      {made?.format === "json" && (
        <Card
          title={`The signing secret for ${made.url}`}
          note="Copy it now: it is not shown again. X-Stressboard-Signature is the body's HMAC-SHA256 under this key."
        >
          <Code copyable>{made.secret}</Code>
        </Card>
      )}
      <Loaded query={query}>
        {({ items }) => (
          <ListSection
            title="Webhooks"
            note="One message for a build's failures and new regressions, and none for an imported history."
            actions={<AddWebhook onDone={setMade} />}
            empty="No webhooks, so nobody is told when a run fails."
            rows={items}
            keyOf={({ id }) => id}
            columns={COLUMNS}
          />
        )}
      </Loaded>
    </>
  );
}
