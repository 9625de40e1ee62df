import { isAcceptedOnTrends } from "@/lib/analysis/release/accepted";
import { type Frozen, promote } from "@/lib/analysis/release/baseline";
import { meansOf } from "@/lib/analysis/release/means";
import type { Pair } from "@/lib/analysis/release/pair";
import type { User } from "@/lib/domain/access/tokens";
import type { ComparedCase, Comparison } from "@/lib/domain/release/comparison";
import type { NewSignOff, SignOff } from "@/lib/domain/release/sign-off";
import { announceSignOff } from "@/lib/services/webhooks/announce";
import { audited } from "@/lib/store/access/audit";
import { acceptedRegressionsOf } from "@/lib/store/release/accepted-regressions";
import { refuseIfDeleted } from "@/lib/store/release/decisions";
import { findSignOff, insertSignOff } from "@/lib/store/release/sign-offs";
import { newId } from "@/lib/util/ids";
import { orNotFound, Problem } from "@/lib/util/problem";
import { saveBaseline } from "./baselines";
import { compareInFull } from "./compare";
import { explained } from "./explained";

export { listSignOffs } from "@/lib/store/release/sign-offs";

export async function getSignOff(id: string): Promise<SignOff> {
  const signed = orNotFound(await findSignOff(id), `sign-off ${id}`);
  // An earlier release stored neither.
  signed.comparison.means ??= meansOf(signed.comparison.cases);
  for (const each of signed.comparison.cases) each.explanation ??= null;
  return signed;
}

function checkDecision({ decision, comment, promoteTo, digest }: NewSignOff, comparison: Comparison): void {
  if (digest && digest !== comparison.digest)
    throw new Problem(
      409,
      `The comparison has changed since it was read. ${comparison.summary} Read it again before signing.`,
    );
  if (decision === "approved" && comparison.verdict !== "pass" && !comment)
    throw new Problem(422, `comment must say why the build is approved, since its verdict is ${comparison.verdict}.`);
  if (decision === "rejected" && promoteTo) throw new Problem(422, "promoteTo is only for a build that is approved.");
}

/** Approving a regression that nothing waives takes a written reason, and so accepts it unless the signer says not. */
async function promotionOf(pairs: Pair[], comparison: Comparison, acceptRegressions?: boolean): Promise<Frozen> {
  const regressed = comparison.cases.filter(({ problems }) => problems.includes("regressed"));
  const onTrends = await acceptedRegressionsOf(regressed.flatMap(({ caseId }) => caseId ?? []));
  const heads = new Map(pairs.flatMap(({ head }) => head.map((run) => [run.id, run])));
  const isAccepted = (of: ComparedCase): boolean => {
    const head = heads.get(of.headRunIds[0] ?? "");
    return (acceptRegressions ?? !of.waived) || (head !== undefined && isAcceptedOnTrends(of, head, onTrends));
  };
  return promote(pairs, { ...comparison, isAccepted });
}

export async function signOff(given: NewSignOff, user: User): Promise<SignOff> {
  const { build, base, plan, decision, comment, promoteTo, acceptRegressions } = given;
  const { comparison, pairs } = await compareInFull({ base, head: `build:${build}`, plan: plan ?? undefined });
  checkDecision(given, comparison);
  const promoted = promoteTo && (await promotionOf(pairs, comparison, acceptRegressions));
  const signed: SignOff = {
    id: newId(),
    build,
    decision,
    verdict: comparison.verdict,
    comment: comment ?? null,
    by: user.name,
    at: new Date().toISOString(),
    promotedTo: promoteTo ?? null,
    comparison: { ...comparison, cases: await explained(comparison.cases, pairs) },
  };
  await audited(
    async (tx) => {
      await insertSignOff(tx, signed);
      await refuseIfDeleted(
        tx,
        comparison.cases.flatMap(({ baseRunIds, headRunIds }) => [...baseRunIds, ...headRunIds]),
      );
      await announceSignOff(signed, tx);
      if (!promoted) return;
      const note = `Promoted by the sign-off of build ${build}${acceptRegressions ? ", which accepted its regressions" : ""}`;
      const row = { name: promoteTo, revision: 1, build, note };
      await saveBaseline(tx, row, promoted, user);
    },
    {
      by: user.name,
      action: `sign-off.${decision}`,
      subject: build,
      detail: [comparison.summary, comment].filter(Boolean).join(" "),
    },
  );
  return signed;
}
