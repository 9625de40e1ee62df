import type { ReactNode } from "react";
import { Field } from "@/components/ui/form";
import { USUAL_WAIVER_DAYS } from "@/lib/domain/release/constants";
import { DAY_MS, formatDate } from "@/lib/util/display";

export function OwnerAndExpiry({ hint }: { hint?: string }): ReactNode {
  const usual = formatDate(Date.now() + USUAL_WAIVER_DAYS * DAY_MS);
  return (
    <div className="grid grid-cols-2 gap-3">
      <Field label="Owner" name="owner" placeholder="You" />
      <Field
        label="Expires"
        name="expiresAt"
        type="date"
        required
        min={formatDate(Date.now())}
        defaultValue={usual}
        hint={hint}
      />
    </div>
  );
}

export function WaiverFields(): ReactNode {
  return (
    <>
      <Field label="Bug link" name="bug" type="url" required placeholder="https://" />
      <Field label="Reason" name="reason" rows={2} required />
      <OwnerAndExpiry />
    </>
  );
}
