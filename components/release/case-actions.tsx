"use client";

import type { ReactNode } from "react";
import { Action } from "@/components/ui/dialog";
import { Field } from "@/components/ui/form";
import { send } from "@/lib/client/api";
import type { ComparedCase, Side } from "@/lib/domain/release/comparison";
import { blocks, describeProblems, needsBaseline } from "@/lib/domain/release/comparison-terms";
import { WaiverFields } from "./waiver-fields";

const scopeOf = ({ caseId, test, hardware }: ComparedCase): object => (caseId ? { caseId } : { test, hardware });

function About({ of, children }: { of: ComparedCase; children: ReactNode }): ReactNode {
  return (
    <div className="[overflow-wrap:anywhere]">
      <p className="font-medium">{of.label}</p>
      <p className="text-muted">{children}</p>
    </div>
  );
}

function Waive({ of }: { of: ComparedCase }): ReactNode {
  const scopes = [
    { value: "case", label: "This case" },
    ...(of.hardware ? [{ value: "here", label: `Its whole test on ${of.hardware}` }] : []),
    { value: "anywhere", label: "Its whole test on every hardware" },
  ];
  const scoped = (scope: string | undefined): object =>
    !scope || scope === "case" ? scopeOf(of) : { test: of.test, hardware: scope === "here" ? of.hardware : null };
  return (
    <Action
      label="Waive"
      title="Waive a known problem"
      needs="review"
      submit="Waive"
      onSubmit={({ scope, bug, reason, owner, expiresAt }) =>
        send("POST", "/waivers", { body: { ...scoped(scope), covers: of.problems, bug, reason, owner, expiresAt } })
      }
    >
      <About of={of}>
        The waiver is for {describeProblems(of.problems)}, which stays visible and blocks no build until the waiver
        expires. Any other problem still blocks.
      </About>
      {of.caseId && of.test && (
        <Field
          label="Scope"
          name="scope"
          options={scopes}
          defaultValue={of.sharesCase && of.hardware ? "here" : "case"}
        />
      )}
      <WaiverFields />
    </Action>
  );
}

function Exempt({ of }: { of: ComparedCase }): ReactNode {
  const isSkip = of.skipped && of.test !== null && of.hardware !== null;
  const given = isSkip
    ? { kind: "not-applicable", test: of.test, hardware: of.hardware }
    : { kind: "retired", ...scopeOf(of.sharesCase && of.test ? { ...of, caseId: null } : of) };
  const label = isSkip ? "Accept skip" : "Retire";
  return (
    <Action
      label={label}
      needs="review"
      submit={label}
      onSubmit={({ reason }) => send("POST", "/exemptions", { body: { ...given, reason } })}
    >
      <About of={of}>
        {isSkip ? `The test becomes not applicable on ${of.hardware}.` : "No build is asked for it again."} This can be
        undone under Waivers.
      </About>
      <Field label="Reason" name="reason" rows={2} required />
    </Action>
  );
}

function Adopt({ of, baseline }: { of: ComparedCase; baseline: string }): ReactNode {
  return (
    <Action
      label="Add to baseline"
      title={`Revise baseline ${baseline}`}
      needs="review"
      submit="Add a revision"
      onSubmit={({ note }) =>
        send("POST", "/baselines/{name}/revisions", { path: { name: baseline }, body: { runIds: of.headRunIds, note } })
      }
    >
      <About of={of}>
        These runs become the case's reference in a new revision. Earlier revisions stay as they are.
      </About>
      <Field label="Note" name="note" rows={2} required />
    </Action>
  );
}

export function CaseActions({ of, base }: { of: ComparedCase; base: Side }): ReactNode {
  return (
    <>
      {base.kind === "baseline" && needsBaseline(of) && <Adopt of={of} baseline={base.name} />}
      {blocks(of) && ((of.status === "missing" && !needsBaseline(of)) || of.skipped) && <Exempt of={of} />}
      {blocks(of) && <Waive of={of} />}
    </>
  );
}
