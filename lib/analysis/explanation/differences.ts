/** What differs between the two runs, besides their work. */
import { whatDiffers } from "@/lib/analysis/regressions/metric-regressions";
import { differencesAmong } from "@/lib/domain/runs/differences";
import { valueIn } from "@/lib/domain/runs/dimensions";
import type { Difference } from "@/lib/domain/runs/serving-settings";
import { listInWords } from "@/lib/util/text";
import type { Sides } from "./pair";

const DEPLOYMENT = /^(?:model|hardware|gpus|framework|precision|topology|variant)$/;
const MOST_NAMED = 2;

/** The likeliest reasons first: serving settings, the deployment, versions, and then labels and the commit. */
export function differencesOf({ base, head }: Sides): Difference[] {
  const fields = differencesAmong([base, head]).differing.map((dimension): Difference => {
    const [from = null, to = null] = [base, head].map((run) => valueIn(run, dimension)?.toString());
    return { key: dimension.key, base: from, head: to };
  });
  const built = whatDiffers(base, head);
  const isSetting = ({ key }: Difference): boolean => key.startsWith("profile.");
  const commits = base.commit && head.commit && base.commit !== head.commit;
  return [
    ...built.filter(isSetting),
    ...fields.filter(({ key }) => DEPLOYMENT.test(key)),
    ...built.filter((each) => !isSetting(each)),
    ...fields.filter(({ key }) => key.startsWith("label.")),
    ...(commits ? [{ key: "commit", base: base.commit, head: head.commit }] : []),
  ];
}

const nameOf = ({ key }: Difference): string => key.replace(/^(?:profile|env|label)\./, "");

export function differenceInWords(difference: Difference): string {
  const { key, base, head } = difference;
  const [from, to] = [base, head].map((value) => (key === "commit" ? value?.slice(0, 9) : value) ?? "unset");
  return `${key === "image" || key === "commit" ? "The " : ""}${nameOf(difference)} went from ${from} to ${to}.`;
}

/** For the summary. A label is no reason, and a commit differs every night. */
export function mainDifferences(differences: Difference[]): string[] {
  const telling = differences.filter(({ key }) => key !== "commit" && !key.startsWith("label."));
  if (telling.length <= MOST_NAMED) return telling.map(differenceInWords);
  return [`These differ: ${listInWords(telling.map(nameOf))}.`];
}
