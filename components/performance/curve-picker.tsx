import type { ReactNode } from "react";
import { LineSample } from "@/components/charts/legend";
import { Button } from "@/components/ui/button";
import { HardwareName } from "@/components/ui/hardware";
import { Card } from "@/components/ui/page";
import type { PerformanceCurve } from "@/lib/domain/performance/performance";
import { groupBy } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";

const MOST_LINES = 8;

/** Which curves get a line. `onChange` is given their keys, or null for the usual choice. */
export function CurvePicker({
  curves,
  onChange,
}: {
  curves: PerformanceCurve[];
  onChange(keys: string | null): void;
}): ReactNode {
  const drawn = curves.filter((curve) => curve.drawn);
  const toggle = (curve: PerformanceCurve): void =>
    onChange(
      (curve.drawn ? drawn.filter((each) => each !== curve) : [...drawn, curve]).map(({ key }) => key).join(",") ||
        null,
    );
  return (
    <Card
      title="Curves"
      note={`${drawn.length} of ${curves.length} have a line. A chart holds from 1 to ${MOST_LINES}.`}
      actions={
        <Button look="quiet" onClick={() => onChange(null)}>
          Reset
        </Button>
      }
    >
      <div className="grid gap-x-6 gap-y-4 md:grid-cols-2 xl:grid-cols-3">
        {[...groupBy(curves, (curve) => curve.hardware)].map(([hardware, own]) => (
          <fieldset key={hardware} className="min-w-0">
            <legend className="mb-1 font-medium">
              <HardwareName name={hardware} />
            </legend>
            <div className="max-h-64 overflow-y-auto">
              {own.map((curve) => (
                <label key={curve.key} className="flex items-start gap-2 rounded px-1 py-1 text-xs hover:bg-raised">
                  <input
                    type="checkbox"
                    className="mt-0.5 accent-accent"
                    checked={curve.drawn}
                    disabled={curve.drawn ? drawn.length === 1 : drawn.length >= MOST_LINES}
                    onChange={() => toggle(curve)}
                  />
                  <span className="min-w-0 flex-1 [overflow-wrap:anywhere]">
                    {curve.label}{" "}
                    <span className="whitespace-nowrap text-muted">· {plural(curve.curve.length, "point")}</span>
                  </span>
                  {curve.drawn && <LineSample hardware={hardware} line={curve.line} />}
                </label>
              ))}
            </div>
          </fieldset>
        ))}
      </div>
    </Card>
  );
}
