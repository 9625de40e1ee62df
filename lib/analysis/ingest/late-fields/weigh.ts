/**
 * Late fields need only the `upload` role, so they may fill a gap or tighten a limit, and nothing else. They are weighed
 * each time the run is derived, since what counts as looser depends on its rules, and so on its labels.
 */

import { uniq } from "es-toolkit";
import type { Aliases } from "@/lib/analysis/ingest/settle-fields";
import { accuracyMetricOf } from "@/lib/domain/accuracy/score-name";
import type { LateFields } from "@/lib/domain/ingest/draft";
import { type Fields, gateShape, limitShape, mapShape, mergeFields } from "@/lib/domain/runs/fields";
import { groupBy, isPresent } from "@/lib/util/collections";
import { listInWords } from "@/lib/util/text";
import { type DerivedRun, toGreenerGates, toLabel, toLeavingCase, toLimit, toOutcome } from "./objections";
import {
  isInEffect,
  isLooser,
  isNumericLimit,
  numericLimitsOf,
  type SingleField,
  shown,
  singleFields,
  spelt,
} from "./single-field";

const MOST_WARNINGS = 30;
/** Each costs a derivation, and an evaluation can have thousands. */
const MOST_SCORES_TRIED = 50;

interface Subject {
  /** The fields that a reviewer has edited, which no late one bears on. A map is edited key by key. */
  edited: string[];
  aliases: Aliases;
  /** The run as it would be with these late fields. */
  runWith(fields: Fields): Promise<DerivedRun>;
}

const isLabel = ({ field }: SingleField): boolean => !(field in gateShape || field in limitShape);
const merged = (fields: SingleField[]): Fields => mergeFields(...fields.map(({ alone }) => alone));

const openingOf = (field: SingleField): string =>
  `The ${field.edited ? "edited" : "late"} ${spelt(field)} was not used: `;

export const notUsed = (field: SingleField, reason: string): string => `${openingOf(field)}${reason}.`;

export function whyNotUsed(field: SingleField, warnings: string[]): string | undefined {
  return warnings.find((warning) => warning.startsWith(openingOf(field)))?.slice(openingOf(field).length);
}

class Weighing {
  fields: Fields = {};
  readonly warnings: string[] = [];

  constructor(
    private readonly subject: Subject,
    private run: DerivedRun,
  ) {}

  private isNew(field: SingleField): boolean {
    return !isInEffect(field, this.run.judged, this.subject.aliases);
  }

  /** Warns of each field that has an objection, and gives the others. */
  private without(fields: SingleField[], objection: (field: SingleField) => string | null): SingleField[] {
    return fields.filter((field) => {
      const reason = objection(field);
      if (reason) this.warnings.push(notUsed(field, reason));
      return !reason;
    });
  }

  /** Takes these fields unless the run that they give has an objection, which it resolves to. */
  private async take(more: Fields, objection: (run: DerivedRun) => string | null): Promise<string | null> {
    const fields = mergeFields(more, this.fields);
    const run = await this.subject.runWith(fields);
    const reason = objection(run);
    if (!reason) [this.fields, this.run] = [fields, run];
    return reason;
  }

  private async takeOrWarn(fields: SingleField[], more: Fields, strictly = false): Promise<void> {
    const reason = await this.take(more, (run) => toGreenerGates(this.run.judged.gates, run.judged.gates, strictly));
    this.without(fields, () => reason);
  }

  /** A new label may bring another rule. The run then keeps each limit that this rule would loosen. */
  private async takeLabels(labels: SingleField[], staysInCase: boolean | undefined): Promise<string | null> {
    const before = this.run;
    const { judged } = await this.subject.runWith(mergeFields(merged(labels), this.fields));
    const kept = numericLimitsOf(before.judged).filter(({ field, value, valueIn }) =>
      isLooser(field, valueIn(judged), value),
    );
    const reason = await this.take(
      merged([...labels, ...kept]),
      (run) =>
        toGreenerGates(before.judged.gates, run.judged.gates) ?? (staysInCase ? toLeavingCase(before, run) : null),
    );
    if (!reason && kept.length > 0)
      this.warnings.push(
        `The run keeps ${listInWords(kept.map(spelt))}, which the late ${listInWords(labels.map(spelt))} would have loosened. A reviewer can confirm the labels with an edit.`,
      );
    return reason;
  }

  async labels({ fields, staysInCase }: LateFields): Promise<void> {
    const { judged } = this.run;
    const offered = singleFields(fields).filter(
      (each) =>
        isLabel(each) && this.isNew(each) && (each.field in mapShape || !this.subject.edited.includes(each.field)),
    );
    const gaps = this.without(offered, (each) => toLabel(each, judged));
    if (gaps.length === 0 || !(await this.takeLabels(gaps, staysInCase))) return;
    for (const ofField of groupBy(gaps, ({ field }) => field).values()) {
      const reason = await this.takeLabels(ofField, staysInCase);
      this.without(ofField, () => reason);
    }
  }

  async limits(offered: SingleField[]): Promise<void> {
    const tighter = this.without(offered, (each) => toLimit(each, this.run));
    for (const ofField of groupBy(tighter, ({ field }) => field).values())
      await this.takeOrWarn(ofField, merged(ofField));
  }

  /** They add to those expected already. An expected file counts as a server's log, so it must not fill in for one. */
  async expectedLogs(field: SingleField): Promise<void> {
    const expectLogs = uniq([...(this.run.judged.expectLogs ?? []), ...(field.alone.expectLogs ?? [])]);
    await this.takeOrWarn([field], { expectLogs }, true);
  }

  /** Naming the score must not pass over one that fails. Where none is the obvious one, that is any of them. */
  async gatedScore(field: SingleField): Promise<void> {
    const { accuracyMetric, gatedScore, scores, gates } = this.run.judged;
    if (accuracyMetric !== null) {
      if (this.isNew(field)) this.warnings.push(notUsed(field, `the run keeps gating ${shown(accuracyMetric)}`));
      return;
    }
    const others = gatedScore
      ? []
      : uniq(scores.toSorted((a, b) => (a.value ?? 1) - (b.value ?? 1)).map(accuracyMetricOf));
    const rivals = [gates];
    for (const name of others.slice(0, MOST_SCORES_TRIED))
      rivals.push((await this.subject.runWith({ ...this.fields, accuracyMetric: name })).judged.gates);
    const reason = await this.take(field.alone, ({ judged }) =>
      rivals.map((each) => toGreenerGates(each, judged.gates)).some(isPresent)
        ? "it would pass over a score that does not meet the run's limits"
        : null,
    );
    this.without([field], () => reason);
  }

  async outcome(field: SingleField): Promise<void> {
    if (this.isNew(field) && this.without([field], () => toOutcome(field, this.run.judged)).length > 0)
      await this.takeOrWarn([field], field.alone);
  }
}

/** Labels go first, since they choose the rules. A claim to have passed goes last, since all else bears on it. */
export async function weighLateFields(
  late: LateFields[],
  subject: Subject,
): Promise<{ fields: Fields; warnings: string[] }> {
  const weighing = new Weighing(subject, await subject.runWith({}));
  const uploads = late.map(({ fields, edited }) => singleFields(fields).map((field) => ({ ...field, edited })));
  const named = (name: keyof Fields): SingleField[] => uploads.flat().filter(({ field }) => field === name);
  const isPassed = ({ value }: SingleField): number => Number(value === "passed");
  for (const each of late) await weighing.labels(each);
  for (const fields of uploads) await weighing.limits(fields.filter(isNumericLimit));
  for (const field of named("expectLogs")) await weighing.expectedLogs(field);
  for (const field of named("accuracyMetric")) await weighing.gatedScore(field);
  for (const field of named("outcome").sort((a, b) => isPassed(a) - isPassed(b))) await weighing.outcome(field);
  // The latest are kept, so that the answer to a late upload has its own.
  return { fields: weighing.fields, warnings: uniq(weighing.warnings).slice(-MOST_WARNINGS) };
}
