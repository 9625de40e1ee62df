import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { CaseName } from "@/components/ui/case-name";
import { FILE_COLUMN } from "@/components/ui/file-column";
import { hardwareColumn } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import { Notice, VerdictBadge } from "@/components/ui/status";
import { type Column, Table } from "@/components/ui/table";
import { formatLabel } from "@/lib/domain/ingest/format-label";
import { caseDetail, caseTitle } from "@/lib/domain/runs/case-label";
import type { JudgedRun, PostedFile } from "@/lib/domain/runs/run";
import { plural } from "@/lib/util/display";

export interface Answer {
  /** A stored run has a link. */
  runs: (JudgedRun & { url?: string })[];
  files: PostedFile[];
  warnings: string[];
}

const MOST_ROWS = 50;

type FoundRun = Answer["runs"][number];

const VERDICT: Column<FoundRun> = {
  header: "Verdict",
  bare: true,
  cell: ({ verdict }) => <VerdictBadge verdict={verdict} />,
};

function runColumns(judged: boolean): Column<FoundRun>[] {
  const name = (run: FoundRun): ReactNode => (
    <>
      {run.url ? (
        <CaseName of={run} href={run.url.slice(run.url.lastIndexOf("/runs/"))} />
      ) : (
        <>
          <div className="font-medium">{caseTitle(run)}</div>
          <div className="text-muted text-xs">{caseDetail(run)}</div>
        </>
      )}
      {judged && <p className="text-xs">{run.summary}</p>}
    </>
  );
  return [
    ...(judged ? [VERDICT] : []),
    { header: "Run", wide: true, cell: name },
    hardwareColumn(({ hardware }) => hardware),
  ];
}

const FILE_COLUMNS: Column<PostedFile>[] = [
  FILE_COLUMN,
  {
    header: "Read as",
    cell: ({ format }) => <span className={format ? "" : "text-muted"}>{formatLabel(format)}</span>,
  },
];

/** A `partial` answer is of some of the files, so its verdicts and warnings could be wrong, and are left out. */
export function Recognised({
  answer: { runs, files, warnings },
  partial,
}: {
  answer: Answer;
  partial?: boolean;
}): ReactNode {
  const shown = (count: number): string | false => count > MOST_ROWS && `The first ${MOST_ROWS} are shown.`;
  return (
    <>
      <Card flush title={plural(runs.length, "run")} note={shown(runs.length)}>
        <Table
          label="Runs found"
          columns={runColumns(!partial)}
          rows={runs.slice(0, MOST_ROWS)}
          keyOf={(_run, index) => String(index)}
        />
      </Card>
      {!partial && warnings.length > 0 && (
        <Notice tone="neutral" icon={Info}>
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      <Card flush title={plural(files.length, "file")} note={shown(files.length)}>
        <Table label="Files found" columns={FILE_COLUMNS} rows={files.slice(0, MOST_ROWS)} keyOf={({ name }) => name} />
      </Card>
    </>
  );
}
