import { ArrowDownRight, BellOff, CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { withoutSharedStart } from "@/components/ui/differences";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { Card } from "@/components/ui/page";
import { Badge, VerdictBadge } from "@/components/ui/status";
import { caseLink, runLink, runsLink } from "@/lib/client/links";
import { withParams } from "@/lib/client/urls";
import type { Overview } from "@/lib/domain/overview/overview";
import type { Case, StoppedCase, Triage, TriageItem } from "@/lib/domain/regressions/trends";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import { caseDetail, caseTitle } from "@/lib/domain/runs/case-label";
import type { RunRow } from "@/lib/domain/runs/run";
import { describeDifference } from "@/lib/domain/runs/serving-settings";
import { formatDate, plural } from "@/lib/util/display";

export const MOST_OF_A_KIND = 3;
const MOST_RUNS = 4;
export const MOST_STOPPED = 2;

function Row({
  href,
  badge,
  title,
  detail,
  when,
}: {
  href: string;
  badge: ReactNode;
  title: ReactNode;
  detail: ReactNode;
  when: string;
}): ReactNode {
  return (
    <li className="border-t first:border-0">
      <Link
        href={href}
        className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 px-4 py-2 -outline-offset-2 hover:bg-raised/60 sm:grid-cols-[5.75rem_minmax(0,1fr)_auto]"
      >
        <span>{badge}</span>
        <span className="min-w-0 [overflow-wrap:anywhere] max-sm:order-last max-sm:col-span-2">
          <span className="line-clamp-3 font-medium sm:line-clamp-2">{title}</span>
          <span className="block text-muted text-xs">{detail}</span>
        </span>
        <span className="max-w-48 justify-self-end truncate text-muted text-xs leading-5">{when}</span>
      </Link>
    </li>
  );
}

function CaseLine({ of, more = [] }: { of: Case | RunRow; more?: string[] }): ReactNode {
  return (
    <>
      <HardwareName name={of.hardware} /> · {[caseTitle(of), caseDetail(of), ...more].filter(Boolean).join(" · ")}
    </>
  );
}

function RunLine({ run }: { run: RunRow }): ReactNode {
  const detail = <CaseLine of={run} />;
  return (
    <Row
      href={runLink(run.id)}
      badge={<VerdictBadge verdict={run.verdict} />}
      title={run.summary}
      detail={detail}
      when={run.build ?? formatDate(run.startedAt)}
    />
  );
}

function RegressionLine({ item }: { item: TriageItem }): ReactNode {
  const [worst] = item.cases;
  const changed = worst?.differences.slice(0, 1).map(withoutSharedStart).map(describeDifference) ?? [];
  const detail = worst && <CaseLine of={worst.case} more={changed} />;
  return (
    <Row
      href={withParams("/trends", { view: "regressions", item: item.id })}
      badge={
        <Badge tone="bad" icon={ArrowDownRight}>
          Regressed
        </Badge>
      }
      title={item.summary}
      detail={detail}
      when={`since ${item.build ?? formatDate(item.startedAt)}`}
    />
  );
}

function StoppedLine({ stopped }: { stopped: StoppedCase }): ReactNode {
  const usual = stopped.usualDays <= 1 ? "every day" : `every ${Math.round(stopped.usualDays)} days`;
  return (
    <Row
      href={caseLink(stopped.case.id)}
      badge={
        <Badge tone="warn" icon={BellOff}>
          Stopped
        </Badge>
      }
      title={`No run for ${plural(stopped.silentDays, "day")}, though it ran ${usual}`}
      detail={<CaseLine of={stopped.case} />}
      when={`last on ${formatDate(stopped.lastAt)}`}
    />
  );
}

function GapLine({ gap }: { gap: Overview["gaps"][number] }): ReactNode {
  return (
    <Row
      href={comparisonPath({ head: `build:${gap.build}` })}
      badge={
        <Badge tone="warn" icon={CircleDashed}>
          No results
        </Badge>
      }
      title={
        gap.planned > 0
          ? `${plural(gap.planned, "test is", "tests are")} planned, and none has reported`
          : "A job selected no tests"
      }
      detail={gap.hardware ? <HardwareName name={gap.hardware} /> : "Any hardware"}
      when={gap.build}
    />
  );
}

interface AttentionProps {
  overview: Overview;
  triage: Triage;
  stopped: { items: StoppedCase[]; total: number };
}

export function Attention({ overview, triage, stopped }: AttentionProps): ReactNode {
  const runs = [...overview.attention, ...overview.earlier];
  const more = [
    triage.counts.open > triage.items.length && {
      href: "/trends?view=regressions",
      text: `All ${triage.counts.open} open regressions`,
    },
    stopped.total > stopped.items.length && {
      href: "/trends?view=silent",
      text: `All ${stopped.total} that stopped reporting`,
    },
    overview.unresolved > 0 &&
      runs.length > MOST_RUNS && {
        href: runsLink({ unresolved: true }),
        text: plural(overview.unresolved, "unresolved failure"),
      },
  ].filter((link) => link !== false);
  return (
    <Card
      flush
      title="Needs attention"
      actions={more.map(({ href, text }) => (
        <Link key={href} className="link text-xs leading-5 not-last:mr-2" href={href}>
          {text}
        </Link>
      ))}
    >
      {overview.gaps.length + runs.length + triage.items.length + stopped.items.length === 0 ? (
        <p className="flex items-center gap-2 px-4 py-3 text-muted">
          <CircleCheck size={14} aria-hidden /> No open regression, failed run, or case that stopped reporting.
        </p>
      ) : (
        <ul>
          {overview.gaps.map((gap) => (
            <GapLine key={gap.hardware} gap={gap} />
          ))}
          {runs.slice(0, MOST_RUNS).map((run) => (
            <RunLine key={run.id} run={run} />
          ))}
          {triage.items.map((item) => (
            <RegressionLine key={item.id} item={item} />
          ))}
          {stopped.items.map((each) => (
            <StoppedLine key={each.case.id} stopped={each} />
          ))}
        </ul>
      )}
    </Card>
  );
}
