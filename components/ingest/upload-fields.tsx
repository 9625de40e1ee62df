import { uniq } from "es-toolkit";
import type { ReactNode } from "react";
import { LabelFields, type LabelName } from "@/components/run/label-fields";
import { Field } from "@/components/ui/form";
import { Card } from "@/components/ui/page";
import type { JudgedRun } from "@/lib/domain/runs/run";
import { isPresent } from "@/lib/util/collections";
import { compareNaturally } from "@/lib/util/text";
import { LimitFields } from "./limit-fields";

/** The fields of a post, with what the preview's `runs` have in grey. */
export function UploadFields({ runs }: { runs: JudgedRun[] }): ReactNode {
  function inferred(name: LabelName | "accuracyThreshold" | "plannedRequests" | "test"): string {
    const values = uniq(runs.map((run) => run[name]).filter(isPresent));
    return values.length > 3 ? "differs by run" : values.join(", ");
  }
  const metrics = uniq(runs.flatMap((run) => Object.keys(run.metrics))).sort(compareNaturally);
  return (
    <Card title="Fields" note="Grey values were inferred. Type over one to correct it for every run.">
      <div className="grid grid-cols-2 gap-3">
        <LabelFields placeholderOf={inferred} />
        <Field
          label="Accuracy threshold"
          name="accuracyThreshold"
          type="number"
          placeholder={inferred("accuracyThreshold")}
        />
        <Field
          label="Planned requests"
          name="plannedRequests"
          type="number"
          placeholder={inferred("plannedRequests")}
        />
        <div className="col-span-2">
          <Field label="Test id" name="test" placeholder={inferred("test")} />
        </div>
        <div className="col-span-2">
          <LimitFields metrics={metrics} />
        </div>
      </div>
    </Card>
  );
}
