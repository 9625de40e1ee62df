import clsx from "clsx";
import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";
import { Link } from "@/components/ui/link";
import { TONE_TEXT, VERDICT_LOOKS } from "@/components/ui/status";
import { runsLink } from "@/lib/client/links";
import type { Overview } from "@/lib/domain/overview/overview";
import { VERDICTS } from "@/lib/domain/runs/verdicts";
import { formatCount, formatDate } from "@/lib/util/display";

const BAR = { pass: "bg-good/80", fail: "bg-bad", invalid: "bg-warn", unjudged: "bg-muted/30" };

function BuildCard({
  hardware,
  build,
  branch,
  startedAt,
  counts,
  regressed,
  filter: scope,
}: Overview["latest"][number]): ReactNode {
  return (
    <section
      aria-label={`Latest build on ${hardware ?? "no hardware"}`}
      className="flex min-w-0 flex-col gap-3 rounded-lg border bg-surface p-4"
    >
      <div className="flex items-baseline justify-between gap-3">
        <h2 className="font-semibold text-[15px]">
          <HardwareName name={hardware} />
        </h2>
        <span className="text-muted text-xs">{formatDate(startedAt)}</span>
      </div>
      <div className="-mt-2.5 flex items-baseline justify-between gap-3 text-muted">
        <Link href={runsLink(scope)} className="truncate hover:text-accent hover:underline">
          {build ?? "No build"}
          {branch === "main" ? "" : ` on ${branch}`}
        </Link>
        {regressed > 0 && (
          <Link
            href={runsLink({ ...scope, regressed: true })}
            className="whitespace-nowrap font-medium text-bad text-xs hover:underline"
          >
            {regressed} regressed
          </Link>
        )}
      </div>
      <div className="flex h-1.5 gap-0.5 overflow-hidden rounded-full" aria-hidden>
        {VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) => (
          <span key={verdict} className={clsx("min-w-1", BAR[verdict])} style={{ flexGrow: counts[verdict] }} />
        ))}
      </div>
      <div className="grid grid-cols-4">
        {VERDICTS.filter((verdict) => verdict !== "unjudged" || counts.unjudged > 0).map((verdict) => {
          const { icon: Icon, tone, label } = VERDICT_LOOKS[verdict];
          const figure = (
            <>
              <span
                className={clsx(
                  "block font-semibold text-lg tabular-nums",
                  counts[verdict] > 0 ? verdict !== "unjudged" && TONE_TEXT[tone] : "text-muted",
                )}
              >
                {formatCount(counts[verdict])}
              </span>
              <span className="flex items-center gap-1 text-muted text-xs">
                <Icon size={12} className="shrink-0" aria-hidden /> {label}
              </span>
            </>
          );
          return counts[verdict] > 0 ? (
            <Link key={verdict} href={runsLink({ ...scope, verdict })} className="-m-1 rounded p-1 hover:bg-raised">
              {figure}
            </Link>
          ) : (
            <div key={verdict}>{figure}</div>
          );
        })}
      </div>
    </section>
  );
}

export function LatestBuilds({ latest }: Pick<Overview, "latest">): ReactNode {
  return (
    <div className="grid grid-cols-[repeat(auto-fit,minmax(min(100%,19rem),1fr))] gap-3">
      {latest.map((each) => (
        <BuildCard key={each.hardware} {...each} />
      ))}
    </div>
  );
}
