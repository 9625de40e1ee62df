import { uniq } from "es-toolkit";
import { z } from "zod";
import { isCheckedCondition } from "@/lib/analysis/release/conditions";
import type { User } from "@/lib/domain/access/tokens";
import { entryLabels } from "@/lib/domain/release/plan-terms";
import type { NewPlannedTests, Plan, PlannedTests } from "@/lib/domain/release/plans";
import { shortText } from "@/lib/domain/runs/fields";
import { parseOrRefuse } from "@/lib/domain/runs/read-fields";
import { testKey } from "@/lib/domain/runs/test-name";
import { findSecrets, MASK, maskName, replaceSpans } from "@/lib/domain/secrets";
import { audited, recordAudit } from "@/lib/store/access/audit";
import { lock, transaction } from "@/lib/store/db";
import {
  deleteEmptySelections,
  findPlan,
  insertPlan,
  insertPlannedTests,
  type PlanContent,
  planRevisions,
} from "@/lib/store/release/plans";
import { plural } from "@/lib/util/display";
import { orNotFound, Problem } from "@/lib/util/problem";
import { canonicalJson, listInWords } from "@/lib/util/text";
import { plannedTestsOf } from "./builds";
import { readListOrRefuse } from "./read-list";

export { listPlans } from "@/lib/store/release/plans";

const checkedName = (name: string): string => parseOrRefuse(z.object({ name: shortText }), { name }).name;

/** A test that turns to SKIP, or loses one of its hardware, has left the plan there as surely as one that is deleted. */
function changesOf(before: PlanContent | null, after: PlanContent): Pick<Plan, "added" | "left"> {
  if (!before) return { added: [], left: [] };
  const asked = ({ entries }: PlanContent): Set<string> =>
    new Set(entries.filter(({ marker }) => marker !== "SKIP").flatMap(entryLabels));
  const onlyIn = (a: PlanContent, b: PlanContent): string[] => {
    const others = asked(b);
    const hardware = a.hardware.filter((name) => !b.hardware.includes(name)).map((name) => `Every test on ${name}`);
    return [...hardware, ...[...asked(a)].filter((label) => !others.has(label))];
  };
  return { added: onlyIn(after, before), left: onlyIn(before, after) };
}

export async function getPlan(name: string, revision?: number): Promise<Plan> {
  const plan = orNotFound(await findPlan(name, revision), `${revision ? `revision ${revision} of ` : ""}plan ${name}`);
  const before = plan.revision > 1 ? await findPlan(name, plan.revision - 1) : null;
  const tests = uniq(plan.entries.map(({ test }) => test)).length;
  return {
    ...plan,
    tests,
    ...changesOf(before, plan),
    warnings: warningsOf(plan),
    revisions: await planRevisions(name),
  };
}

function warningsOf({ entries }: PlanContent): string[] {
  const named = entries.flatMap(({ condition }) => Object.keys({ ...condition?.ranges, ...condition?.terms }));
  const unchecked = uniq(named).filter((name) => !isCheckedCondition(name));
  return unchecked.length > 0
    ? [`Conditions on ${listInWords(unchecked, 8)} are not checked, so their tests are asked for.`]
    : [];
}

/** Sending the same tests again makes no revision, so CI can send its list every night and still show what left it. */
export async function savePlan(
  given: string,
  source: string,
  { hardware, onlyNew }: { hardware?: string; onlyNew?: boolean },
  user: User,
): Promise<Plan> {
  const name = checkedName(given);
  const content = {
    hardware: uniq(
      (hardware ?? "")
        .split(",")
        .map((each) => each.trim())
        .filter(Boolean),
    ),
    entries: readListOrRefuse(source),
  };
  const revision = await transaction(async (tx) => {
    await lock(tx, [`plan ${name}`]);
    const before = await findPlan(name, undefined, tx);
    if (before && onlyNew)
      throw new Problem(409, `There is already a plan ${name}. Choose another name, or revise it.`);
    if (
      before &&
      canonicalJson([before.hardware, before.entries]) === canonicalJson([content.hardware, content.entries])
    )
      return before.revision;
    const next = (before?.revision ?? 0) + 1;
    await insertPlan(tx, {
      name,
      revision: next,
      author: user.name,
      source: replaceSpans(source, findSecrets(source), MASK),
      ...content,
    });
    const { added, left } = changesOf(before, content);
    const change = before ? `${added.length} added, ${left.length} left` : plural(content.entries.length, "test");
    await recordAudit(tx, {
      by: user.name,
      action: "plan.saved",
      subject: name,
      detail: `Revision ${next}: ${change}`,
    });
    return next;
  });
  return getPlan(name, revision);
}

export async function addPlannedTests(
  given: string,
  { hardware, branch, tests }: NewPlannedTests,
): Promise<PlannedTests> {
  const build = checkedName(given);
  const keys = uniq(tests.map((test) => maskName(testKey(test) || test)));
  await insertPlannedTests(build, hardware ?? null, keys, branch ?? "");
  return plannedTestsOf(build);
}

/** A later job cannot clear an empty selection, since it may be another job. A reviewer can. */
export async function dismissEmptySelections(build: string, reason: string, user: User): Promise<void> {
  await audited(
    async (tx) => {
      if ((await deleteEmptySelections(tx, build)) === 0)
        throw new Problem(404, `There is no job of build ${build} that selected no tests.`);
    },
    { by: user.name, action: "empty-selection.dismissed", subject: build, detail: reason },
  );
}
