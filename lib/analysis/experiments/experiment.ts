/** What a set of trials allows one to conclude. */

import { pick, uniq, uniqBy } from "es-toolkit";
import type { Arm, Conclusion, Experiment, Trial } from "@/lib/domain/experiments/experiments";
import { caseLabel } from "@/lib/domain/runs/case-label";
import { groupBy, known } from "@/lib/util/collections";
import { plural } from "@/lib/util/display";
import { clip, compareNaturally, listInWords } from "@/lib/util/text";
import { differencesOf } from "./differences";
import { fisherExact, fisherOf, isChance } from "./fisher";
import { headlineOf } from "./headline";
import { flawsOf, mismatchesOf, type TrialRun } from "./validity";

type Concluded = Pick<Experiment, "summary" | "reasons"> & { conclusion: Conclusion };

function trialOf(run: TrialRun, counted: TrialRun[]): Trial {
  const fatal = run.findings.find(({ severity }) => severity === "fatal");
  return {
    ...pick(run, [
      "id",
      "number",
      "arm",
      "startedAt",
      "build",
      "verdict",
      "summary",
      "requests",
      "accuracyThreshold",
      "excluded",
      "cutDown",
    ]),
    errorRate: run.gates.find(({ name }) => name === "error_rate")?.value ?? null,
    score: run.gatedScore?.value ?? null,
    cause: fatal ? pick(fatal, ["signature", "message", "role", "file", "line"]) : null,
    flaws: run.excluded === null ? flawsOf(run, counted) : [],
  };
}

function armOf(arm: Arm["arm"], counted: TrialRun[]): Arm {
  const runs = counted.filter((run) => run.arm === arm);
  const facts = runs.flatMap((run) => [
    ...Object.entries(known(pick(run, ["build", "commit", "image"]))),
    ...(["env", "profile"] as const).flatMap((map) =>
      Object.entries(run[map])
        .sort(([a], [b]) => compareNaturally(a, b))
        .map(([key, value]) => [`${map}.${key}`, value] as const),
    ),
  ]);
  const provenance = [...groupBy(facts, ([key]) => key)].map(([key, seen]) => [
    key,
    uniq(seen.map(([, value]) => String(value))),
  ]);
  const having = (verdict: string): number => runs.filter((run) => run.verdict === verdict).length;
  return {
    arm,
    trials: runs.length,
    passed: having("pass"),
    failed: having("fail"),
    provenance: Object.fromEntries(provenance),
  };
}

/** A log's cause tells two failures apart. Without one, the gate that failed is all that is known. */
function causeOf(run: TrialRun): { key: string; text: string; isKnown: boolean } {
  const fatal = run.findings.find(({ severity }) => severity === "fatal");
  if (fatal) return { key: fatal.signature, text: clip(fatal.message, 160), isKnown: fatal.role === "cause" };
  const gate = run.gates.find(({ status }) => status === "fail")?.name ?? "outcome";
  return { key: gate, text: `the ${gate.replace("_", " ")} gate`, isKnown: false };
}

function describeCauses(counted: TrialRun[]): string {
  const failed = counted.filter(({ verdict }) => verdict === "fail");
  const causes = [...groupBy(failed, (run) => causeOf(run).key).values()].flatMap((runs) =>
    runs.slice(0, 1).map((run) => ({ ...causeOf(run), numbers: runs.map(({ number }) => String(number)) })),
  );
  const [only] = causes;
  if (only && failed.length === 1) return `The one failure: ${only.text}`;
  if (only && causes.length === 1)
    return only.isKnown
      ? `Every failure has the same cause: ${only.text}`
      : `Every failure shows the same way (${only.text}), but no log names a cause`;
  const each = causes
    .slice(0, 5)
    .map(({ text, numbers }) => `${text} (${numbers.length > 1 ? "trials" : "trial"} ${listInWords(numbers)})`);
  return `The failures have different causes: ${each.join("; ")}`;
}

function conclude(control: Arm, treatment: Arm, counted: TrialRun[]): Concluded {
  const tallies = [control, treatment].map(
    ({ arm, failed, trials }) => `The ${arm} arm failed ${failed} of ${plural(trials, "trial")}`,
  );
  const causes = control.failed + treatment.failed > 0 ? [describeCauses(counted)] : [];
  const unchecked = counted.filter(({ verdict }) => verdict === "unjudged").length;
  const reasons = [
    ...tallies,
    ...causes,
    ...(unchecked > 0 ? [`No gate applies to ${plural(unchecked, "trial")}`] : []),
  ];
  const always = (result: "passed" | "failed"): Arm[] =>
    [control, treatment].filter((arm) => arm[result] === arm.trials);
  const [passing, failing] = [always("passed"), always("failed")];
  const says = (conclusion: Conclusion, summary: string): Concluded => ({ conclusion, summary, reasons });
  if (passing[0] && failing[0])
    return says(
      "effect-supported",
      `The ${failing[0].arm} always failed and the ${passing[0].arm} always passed${isChance(fisherExact(control, treatment).p) ? ", though too few trials ran to rule out chance" : ""}.`,
    );
  if (passing.length === 2) return says("not-reproduced", "Every trial passed, so the failure was not reproduced.");
  if (failing.length === 2) {
    const alike = uniqBy(counted.map(causeOf), ({ key }) => key);
    const how =
      alike.length > 1 ? "for different causes" : alike[0]?.isKnown ? "for the same cause" : "in the same way";
    return says("no-effect", `Every trial failed, ${how}, so the treatment shows no effect.`);
  }
  const why = unchecked > 0 ? "Some trials neither passed nor failed" : "An arm both passed and failed";
  return says("inconclusive", `${why}, so nothing can be concluded yet.`);
}

/** `inOrder` is every trial, as they ran. An excluded one is shown, and counts for nothing. */
export function experimentOf(name: string, inOrder: Omit<TrialRun, "number">[]): Experiment {
  const runs = inOrder.map((run, at) => ({ ...run, number: at + 1 }));
  const counted = runs.filter(({ excluded }) => excluded === null);
  const trials = runs.map((run) => trialOf(run, counted));
  const [control, treatment] = [armOf("control", counted), armOf("treatment", counted)];
  const varies = uniq(counted.flatMap((run) => run.varies ?? []));
  const mismatches = mismatchesOf(counted, varies);
  const faults = [
    ...[control, treatment].filter((arm) => arm.trials === 0).map(({ arm }) => `The ${arm} arm has no trial`),
    ...trials.flatMap(({ number, flaws }) => flaws.map((flaw) => `Trial ${number} is no evidence. ${flaw}`)),
    ...mismatches,
  ];
  const concluded: Concluded = faults[0]
    ? { conclusion: "invalid", summary: `Nothing can be concluded. ${faults[0]}.`, reasons: faults }
    : conclude(control, treatment, counted);
  const flawless = counted.filter(({ number }) => trials[number - 1]?.flaws.length === 0);
  const differences = mismatches.length > 0 ? [] : differencesOf(flawless);
  const told = headlineOf(concluded, [control, treatment], differences);
  const excluded = runs.length - counted.length;
  const shown = counted[0] ?? runs[0];
  return {
    name,
    conclusion: concluded.conclusion,
    ...told,
    reasons: [
      ...told.reasons,
      ...(excluded > 0 ? [`${plural(excluded, "trial is", "trials are")} excluded by a reviewer`] : []),
    ],
    subject: shown ? caseLabel(shown) : "",
    lastAt: runs.at(-1)?.startedAt ?? "",
    varies,
    arms: [control, treatment],
    trials,
    fisher: faults.length > 0 ? null : fisherOf(control, treatment),
    differences,
  };
}
