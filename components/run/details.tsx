import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card, Facts, OutsideLink } from "@/components/ui/page";
import { kindLabel } from "@/components/ui/value-labels";
import { runsLink, studyLink } from "@/lib/client/links";
import { lengthsLabel } from "@/lib/domain/runs/case-label";
import type { SettingsMap } from "@/lib/domain/runs/fields";
import type { Run } from "@/lib/domain/runs/run";
import { formatCount, formatDuration, formatTime } from "@/lib/util/display";
import { compareNaturally } from "@/lib/util/text";
import { Limits } from "./limits";

const NOT_SET = <span className="text-warn">Not set</span>;

function entries(map: SettingsMap): [string, ReactNode][] {
  return Object.entries(map)
    .sort(([a], [b]) => compareNaturally(a, b))
    .map(([key, value]) => [
      key,
      <span key={key} className="font-mono text-xs">
        {String(value)}
      </span>,
    ]);
}

function CaseFacts({ run }: { run: Run }): ReactNode {
  const typed = run.hardwareAsTyped !== run.hardware && <span className="text-muted"> as {run.hardwareAsTyped}</span>;
  return (
    <Facts
      facts={[
        ["Model", run.model ?? NOT_SET],
        [
          "Hardware",
          run.hardware ? (
            <span key="hardware">
              <HardwareName name={run.hardware} />
              {typed}
            </span>
          ) : (
            NOT_SET
          ),
        ],
        ["GPUs", run.gpus],
        ["Framework", run.framework],
        ["Precision", run.precision],
        ["Topology", run.topology],
        ["Variant", run.variant],
        ["Kind", kindLabel(run.kind)],
        ["ISL/OSL", run.lengthsMeasured ? `About ${lengthsLabel(run)}, as measured` : lengthsLabel(run)],
        ["Concurrency", run.concurrency && formatCount(run.concurrency)],
        ["Request rate", run.requestRate && `${run.requestRate} requests/s`],
        ["Streamed", run.streaming === null ? null : run.streaming ? "Yes" : "No"],
      ]}
    />
  );
}

function Provenance({ run }: { run: Run }): ReactNode {
  return (
    <Facts
      facts={[
        [
          "Build",
          run.build && (
            <Link key="build" className="link" href={runsLink({ build: run.build })}>
              {run.build}
            </Link>
          ),
        ],
        ["Commit", run.commit],
        ["Branch", run.branch],
        ["Image", run.image],
        [
          "Test",
          run.test && (
            <Link key="test" className="link" href={runsLink({ test: run.test })}>
              {run.test}
            </Link>
          ),
        ],
        ["Test duration", run.testSeconds && formatDuration(run.testSeconds)],
        [
          "Experiment",
          run.experiment && (
            <Link key="experiment" className="link" href={`/experiments/${encodeURIComponent(run.experiment)}`}>
              {run.experiment}
              {run.arm && ` (${run.arm})`}
            </Link>
          ),
        ],
        [
          "Study",
          run.study && (
            <Link key="study" className="link" href={studyLink(run.study)}>
              {run.study}
            </Link>
          ),
        ],
        ["Path", run.source],
        ["Load tool", run.loadTool],
        ["CI job", run.ciUrl && <OutsideLink key="job" href={run.ciUrl} />],
        ["Started", formatTime(run.startedAt)],
        ["Received", formatTime(run.receivedAt)],
        ...entries({ ...run.labels, ...run.env }),
      ]}
    />
  );
}

export function Details({ run }: { run: Run }): ReactNode {
  const settings = entries(run.profile);
  return (
    <div className="grid gap-4 md:grid-cols-2">
      <Limits run={run} />
      <Card title="Case">
        <CaseFacts run={run} />
      </Card>
      <Card title="Provenance">
        <Provenance run={run} />
      </Card>
      <Card title="Serving settings" className="md:col-span-2">
        {settings.length > 0 ? (
          <Facts facts={settings} />
        ) : (
          <p className="text-muted">No settings were recorded. Post the serving YAML, or give profile.KEY fields.</p>
        )}
      </Card>
    </div>
  );
}
