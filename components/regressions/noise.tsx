/** What a case's noise hides, and what explains it. */
import { Split } from "lucide-react";
import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Card } from "@/components/ui/page";
import { Notice } from "@/components/ui/status";
import { send } from "@/lib/client/api";
import { LOSS_TO_CATCH, MOST_REPEATS } from "@/lib/domain/regressions/loss-to-catch";
import type { History } from "@/lib/domain/regressions/trends";
import { metricInfo } from "@/lib/domain/runs/metrics";
import { formatPercent, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

export function ModesNotice({ history: { modes, metric, case: of } }: { history: History }): ReactNode {
  if (!modes) return null;
  const { fact, gap, judgedApart } = modes;
  const name = fact.replace(/^\w+\./, "");
  const [lower, higher] = modes.modes.map(({ values, runs }) => `${listInWords(values)} (${plural(runs, "run")})`);
  const { model, hardware } = of;
  return (
    <Notice tone={judgedApart ? "neutral" : "accent"} icon={Split}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <p>
          <b className="font-semibold">
            {metricInfo(metric).label} has two levels, and {name} explains them.
          </b>{" "}
          It is {formatPercent(gap)} higher with {higher} than with {lower}.{judgedApart && " They are judged apart."}
        </p>
        {!judgedApart && model && (
          <Action
            label="Judge them apart"
            needs="admin"
            submit="Judge the runs again"
            onSubmit={() => send("PUT", "/settings/judged-apart", { body: { model, hardware, fact, apart: true } })}
          >
            <p>
              Each run of {model}
              {hardware && ` on ${hardware}`} will be held only against earlier runs with the same {name}. Settings can
              undo this.
            </p>
          </Action>
        )}
      </div>
    </Notice>
  );
}

function Figure({ value, children }: { value: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <p className="font-semibold text-lg tabular-nums">{value}</p>
      <p className="text-muted text-xs">{children}</p>
    </div>
  );
}

export function SensitivityCard({ history: { sensitivity } }: { history: History }): ReactNode {
  if (!sensitivity) return null;
  const { inOneRun, inThreeNights, repeats, floor } = sensitivity;
  const loss = formatPercent(LOSS_TO_CATCH);
  return (
    <Card title="The smallest loss that this case would show" note="Nine times in ten, at its present noise">
      <div className="grid gap-4 sm:grid-cols-3">
        <Figure value={formatPercent(inOneRun)}>in the next run</Figure>
        {inThreeNights !== null && (
          <Figure value={formatPercent(inThreeNights)}>over three nights, or less if its sweep moves too</Figure>
        )}
        {repeats !== null ? (
          <Figure value={plural(repeats, "run")}>of each of two builds would show {loss}</Figure>
        ) : (
          <Figure value={`Not ${loss}`}>
            {floor >= LOSS_TO_CATCH
              ? `with any number of repeats: its limit is never under ${formatPercent(floor)}`
              : `even with ${MOST_REPEATS} runs of each of two builds`}
          </Figure>
        )}
      </div>
    </Card>
  );
}
