import type { ReactNode } from "react";
import { LineSample } from "@/components/charts/legend";
import { Button } from "@/components/ui/button";
import { HardwareName } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import type { PerformanceCurve } from "@/lib/domain/performance/performance";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";

const MOST_LINES = 8;

/** Which setups get a line. `onChange` is given their keys, or null for the usual choice. */
export function CurvePicker({
  setups,
  chosen,
  onChange,
}: {
  setups: PerformanceCurve[];
  chosen: boolean;
  onChange(keys: string | null): void;
}): ReactNode {
  const drawn = setups.filter((setup) => setup.drawn);
  const toggle = (setup: PerformanceCurve): void =>
    onChange(
      (setup.drawn ? drawn.filter((each) => each !== setup) : [...drawn, setup]).map(({ key }) => key).join(",") ||
        null,
    );
  return (
    <Card
      title="Setups"
      note={`${drawn.length} of ${setups.length} have a line. A chart holds ${MOST_LINES} at most.`}
      actions={
        chosen && (
          <Button look="quiet" onClick={() => onChange(null)}>
            Reset
          </Button>
        )
      }
    >
      <div className="grid gap-x-6 gap-y-4 md:grid-cols-2 xl:grid-cols-3">
        {[...groupBy(setups, (setup) => setup.hardware)].map(([hardware, own]) => (
          <fieldset key={hardware} className="min-w-0">
            <legend className="mb-1 font-medium">
              <HardwareName name={hardware} />
            </legend>
            <div className="max-h-64 overflow-y-auto">
              {own.map((setup) => (
                <label key={setup.key} className="flex items-start gap-2 rounded px-1 py-1 text-xs hover:bg-raised">
                  <input
                    type="checkbox"
                    className="mt-0.5 accent-accent"
                    checked={setup.drawn}
                    disabled={!setup.drawn && drawn.length >= MOST_LINES}
                    onChange={() => toggle(setup)}
                  />
                  <span className="min-w-0 flex-1 [overflow-wrap:anywhere]">
                    {setup.label}{" "}
                    <span className="whitespace-nowrap text-muted">· {plural(setup.curve.length, "point")}</span>
                  </span>
                  {setup.drawn && <LineSample hardware={hardware} line={setup.line} />}
                </label>
              ))}
            </div>
          </fieldset>
        ))}
      </div>
    </Card>
  );
}
