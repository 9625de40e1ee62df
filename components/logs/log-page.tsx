"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { uniq } from "es-toolkit";
import { ArrowLeft, ChevronDown, ChevronUp, CircleX, Download, WrapText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { downloadUrl } from "@/components/run/files";
import { RunTitle } from "@/components/run/run-title";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Card, PageHeader } from "@/components/ui/page";
import { Empty, Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { send, useApi } from "@/lib/client/api";
import { useFilters } from "@/lib/client/filters";
import { logLink, runLink } from "@/lib/client/links";
import type { Artifact, Run } from "@/lib/domain/runs/run";
import { groupBy } from "@/lib/util/collections";
import { formatBytes, formatDate, plural } from "@/lib/util/display";
import { baseName } from "@/lib/util/paths";
import { LogLines, linesQuery, pageOfLine } from "./log-lines";

const STATE = ["file", "line"] as const;

async function findLine(
  sha256: string,
  q: string | undefined,
  after: number,
  backward: boolean,
): Promise<number | null> {
  const { line, resumeAfter } = await send("GET", "/artifacts/{sha256}/search", {
    path: { sha256 },
    query: { q, after, backward },
  });
  return resumeAfter === null ? line : findLine(sha256, q, resumeAfter, backward);
}

function Viewer({
  run,
  artifact,
  line,
  onLine,
}: {
  run: Run;
  artifact: Artifact;
  line: number | null;
  onLine(line: number): void;
}): ReactNode {
  const [needle, setNeedle] = useState("");
  const [{ wrap }, set] = useFilters(["wrap"]);
  // The page that holds the line also tells how long the log is, so opening takes one request.
  const [openingPage] = useState(pageOfLine(line ?? 1));
  const opening = useQuery(linesQuery(artifact.sha256, openingPage));
  const total = opening.data?.total ?? 0;
  const search = useMutation({
    async mutationFn({ q, backward }: { q?: string; backward: boolean }) {
      const edge = backward ? total + 1 : 0;
      const found = await findLine(artifact.sha256, q, line ?? edge, backward);
      const wrapped = found === null && line !== null;
      return { found: wrapped ? await findLine(artifact.sha256, q, edge, backward) : found, wrapped };
    },
    onSuccess: ({ found }) => found && onLine(found),
  });
  const step = (label: string, backward: boolean, q?: string): ReactNode => (
    <Button
      icon={backward ? ChevronUp : ChevronDown}
      aria-label={label}
      disabled={search.isPending || q === ""}
      onClick={() => search.mutate({ q, backward })}
    >
      {q === undefined && label}
    </Button>
  );
  const note =
    search.data?.found === null
      ? `No ${search.variables?.q ? "match" : "error"} in this log.`
      : search.data?.wrapped && `Went on from the ${search.variables?.backward ? "end" : "top"}.`;
  const outcome = search.isPending ? "Searching…" : (search.error?.message ?? note);
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <input
          type="search"
          aria-label="Find in this log"
          placeholder="Find in this log…"
          className="control w-56"
          value={needle}
          onChange={(event) => setNeedle(event.target.value)}
          onKeyDown={(event) =>
            event.key === "Enter" && needle.trim() && search.mutate({ q: needle, backward: event.shiftKey })
          }
        />
        {step("Previous match", true, needle.trim())}
        {step("Next match", false, needle.trim())}
        {step("Previous error", true)}
        {step("Next error", false)}
        <span role="status" className="text-muted">
          {outcome}
        </span>
        <span className="ml-auto text-muted tabular-nums">
          {opening.data && `${plural(total, "line")} · `}
          {formatBytes(artifact.bytes)}
        </span>
        <Button
          look={wrap ? "plain" : "quiet"}
          icon={WrapText}
          aria-pressed={Boolean(wrap)}
          onClick={() => set({ wrap: wrap ? null : "true" })}
        >
          Wrap lines
        </Button>
        <a className={buttonClass("quiet")} href={downloadUrl(artifact)} download>
          <Download size={14} aria-hidden />
          Download
        </a>
      </div>
      <Loaded query={opening} height={480}>
        {() =>
          total === 0 ? (
            <Card>
              <Empty title="This file is empty" />
            </Card>
          ) : (
            <LogLines
              sha256={artifact.sha256}
              total={total}
              selected={line && Math.min(line, total)}
              needle={needle.trim()}
              wrap={Boolean(wrap)}
              hrefOf={(number) => logLink(run.id, artifact.name, number)}
              onSelect={onLine}
            />
          )
        }
      </Loaded>
    </>
  );
}

function Logs({ run }: { run: Run }): ReactNode {
  const [state, set] = useFilters(STATE);
  const file = state.file ?? run.findings[0]?.file ?? run.logs[0]?.file;
  const artifact = run.artifacts.findLast(({ name }) => name === file);
  const findingIn = (name: string | undefined): Run["findings"][number] | undefined =>
    run.findings.find((finding) => finding.file === name);
  const line =
    Math.floor(Number(state.line)) > 0
      ? Math.min(2 ** 31 - 300, Math.floor(Number(state.line)))
      : (findingIn(file)?.line ?? null);
  const names = uniq([...run.logs.map((log) => log.file), ...(artifact ? [artifact.name] : [])]);
  const shortName = (name: string): string => run.logs.find((log) => log.file === name)?.worker ?? baseName(name);
  const alike = groupBy(names, shortName);
  const isAmbiguous = (name: string): boolean => alike.get(shortName(name))?.length !== 1;
  const tabs = names.map((name) => {
    const fatal = run.findings.some(
      (finding) => finding.severity === "fatal" && (finding.file === name || finding.alsoIn.includes(name)),
    );
    const isCause = fatal && run.findings[0]?.file === name && run.findings[0].role === "cause";
    const label = (
      <>
        {fatal && <CircleX size={13} role="img" aria-label="Has a fatal finding" className="text-bad" />}
        {isAmbiguous(name) ? name : shortName(name)}
        {isCause && <span className="font-normal text-muted">(cause)</span>}
      </>
    );
    return { href: logLink(run.id, name), current: name === file, label };
  });
  return (
    <>
      <PageHeader
        title={<RunTitle run={run} />}
        answer={artifact?.name ?? "Logs"}
        actions={
          <Link className={buttonClass()} href={runLink(run.id)}>
            <ArrowLeft size={14} aria-hidden />
            Back to the run
          </Link>
        }
      />
      {tabs.length > 0 && <Tabs label="Logs" tabs={tabs} />}
      {artifact?.droppedAt ? (
        <Card>
          <Empty title={`Retention dropped this file on ${formatDate(artifact.droppedAt)}`}>
            The run's results, findings and verdict are kept.
          </Empty>
        </Card>
      ) : artifact ? (
        <Viewer
          key={artifact.name}
          run={run}
          artifact={artifact}
          line={line}
          onLine={(number) => set({ file: artifact.name, line: String(number) })}
        />
      ) : (
        <Card>
          <Empty title={file ? `This run has no file named ${file}` : "This run has no logs"} />
        </Card>
      )}
    </>
  );
}

export function LogPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useApi("/runs/{id}", { path: { id } })} height={560}>
      {(run) => <Logs run={run} />}
    </Loaded>
  );
}
