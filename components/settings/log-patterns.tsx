"use client";

import { useMutation } from "@tanstack/react-query";
import { uniqBy } from "es-toolkit";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Action } from "@/components/ui/dialog";
import { ErrorLine, Field, type Values, valuesOf } from "@/components/ui/form";
import { Badge } from "@/components/ui/status";
import type { Column } from "@/components/ui/table";
import { send, useApi } from "@/lib/client/api";
import { caseTitle } from "@/lib/domain/runs/case-label";
import type { Settings } from "@/lib/domain/settings/settings";
import { formatDate, plural } from "@/lib/util/display";
import { ListSection, removeColumn } from "./section";

type Pattern = Settings["logPatterns"][number];

const COLUMNS: Column<Pattern>[] = [
  {
    header: "Effect",
    cell: ({ action }) => (action === "fatal" ? <Badge tone="bad">Fatal</Badge> : <Badge tone="neutral">Ignore</Badge>),
  },
  {
    header: "Pattern",
    wide: true,
    cell: ({ pattern, note }) => (
      <>
        <span className="font-mono text-xs">{pattern}</span>
        <div className="text-muted text-xs">{note}</div>
      </>
    ),
  },
  removeColumn(
    ({ id }) => send("DELETE", "/settings/log-patterns/{id}", { path: { id } }),
    ({ pattern }) => `Remove ${pattern}?`,
  ),
];

/** The logs of the latest failed runs come first, since a pattern is usually written for one of them. */
function useStoredLogs(): { value: string; label: string }[] {
  const runs = [
    useApi("/runs", { query: { verdict: "fail,invalid", limit: 15 } }),
    useApi("/runs", { query: { limit: 30 } }),
  ].flatMap(({ data }) => data?.items ?? []);
  const logs = runs.flatMap((run) =>
    run.artifacts
      .filter(({ name }) => run.logs.some(({ file }) => file === name))
      .map(({ name, sha256 }) => ({
        value: sha256,
        label: `${name} · ${caseTitle(run)} · ${formatDate(run.startedAt)} · ${run.verdict}`,
      })),
  );
  return uniqBy(logs, ({ value }) => value);
}

function Preview(): ReactNode {
  const logs = useStoredLogs();
  const preview = useMutation({
    mutationFn: ({ pattern, sha256 }: Values) =>
      send("POST", "/settings/log-pattern-previews", { body: { pattern, sha256 } }),
  });
  if (logs.length === 0) return <p className="text-muted">No recent run has a log to try it on.</p>;
  return (
    <>
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-end gap-2">
        <Field label="Try it on a stored log" name="sha256" options={logs} />
        <Button
          disabled={preview.isPending}
          onClick={({ currentTarget: { form } }) => form && preview.mutate(valuesOf(form))}
        >
          Preview
        </Button>
      </div>
      <ErrorLine error={preview.error} />
      {preview.data && (
        <p role="status">
          {plural(preview.data.count, "line matches", "lines match")}
          {preview.data.complete ? "." : " in the part that there was time to read."}
        </p>
      )}
      {preview.data && preview.data.count > 0 && (
        <Code>{preview.data.matches.map(({ line, text }) => `${line}: ${text}`).join("\n")}</Code>
      )}
    </>
  );
}

export function LogPatternsSection({ settings }: { settings: Settings }): ReactNode {
  const add = (
    <Action
      label="Add a pattern"
      icon={Plus}
      needs="admin"
      wide
      submit="Add"
      onSubmit={({ action, pattern, note }) =>
        send("POST", "/settings/log-patterns", { body: { action, pattern, note } })
      }
    >
      <Field
        label="Pattern"
        name="pattern"
        required
        placeholder="KV cache transfer timeout"
        hint="A regular expression in RE2 syntax, matched against each line. Begin with (?i) to ignore case."
      />
      <div className="grid grid-cols-2 gap-3">
        <Field
          label="A matching line is"
          name="action"
          options={[
            { value: "fatal", label: "Fatal" },
            { value: "ignore", label: "Ignored" },
          ]}
        />
        <Field label="Note" name="note" />
      </div>
      <Preview />
    </Action>
  );
  return (
    <ListSection
      title="Log patterns"
      note="Your own, beside the built-in diagnosis. They apply to new runs, and to past ones after a reparse."
      actions={add}
      empty="No patterns of your own."
      rows={settings.logPatterns}
      keyOf={({ id }) => id}
      columns={COLUMNS}
    />
  );
}
