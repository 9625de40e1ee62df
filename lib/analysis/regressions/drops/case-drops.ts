import { logOf } from "@/lib/analysis/regressions/detector/levels";
import type { CaseDrop, Drop, DropMember } from "@/lib/domain/regressions/drop";
import { signOf } from "./pool";

export const isOpen = ({ members }: Drop): boolean => members.some(({ recovery }) => !recovery);

/** How far a case has fallen, as a difference of logs. */
export function lossOf({ metric }: Drop, { reference, levels }: DropMember, value = levels.at(-1)?.value): number {
  return signOf(metric) * (logOf(value ?? reference) - logOf(reference));
}

/** A case of the sweep that did not move has no regression. */
export const isListed = (drop: Drop, member: DropMember): boolean => lossOf(drop, member) > drop.limit;

export function dropsOfCase(drops: Drop[], caseId: string): CaseDrop[] {
  return drops.flatMap((drop) =>
    drop.members.flatMap((member) => {
      const { firstBadId, firstBadAt, reference, levels, recovery } = member;
      const [first, last] = [levels[0], levels.at(-1)];
      if (member.caseId !== caseId || !first || !last || !isListed(drop, member)) return [];
      const isDrift = drop.kind === "drift" || levels.length > 1;
      const present = levels.filter(({ value }) => lossOf(drop, member) - lossOf(drop, member, value) <= drop.limit);
      return {
        metric: drop.metric,
        isSudden: drop.kind === "sudden",
        firstBadId,
        firstBadAt,
        confirmedInId: first.runId,
        recoveredAt: recovery?.at ?? null,
        driftIds: isDrift ? present.map(({ runId }) => runId).reverse() : [],
        reference,
        value: last.value,
        change: last.value / reference - 1,
        limit: Math.abs(Math.expm1(signOf(drop.metric) * drop.limit)),
      };
    }),
  );
}
