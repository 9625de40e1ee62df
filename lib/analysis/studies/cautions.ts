/** What to know before trusting a study's charts. */
import { maxBy, uniq } from "es-toolkit";
import { inSentence } from "@/lib/domain/explore/words";
import type { Dimension } from "@/lib/domain/runs/dimensions";
import { metricInfo } from "@/lib/domain/runs/metrics";
import type { StudyCurve } from "@/lib/domain/studies/study";
import { formatNumber, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";
import { placeInWords } from "./summary";

/** Repeats whose throughput or TPOT are this far apart are more likely two configurations. */
const WIDE = 1.25;

export function followingCaution(following: Dimension[], x: Dimension | null): string | null {
  const names = uniq(following.map(({ label }) => label));
  const verb = names.length > 1 ? "grow" : "grows";
  return x && names.length > 0 ? `Along a curve, ${listInWords(names)} ${verb} with ${inSentence(x.label)}.` : null;
}

export function wideRepeatsCaution(curves: StudyCurve[], x: Dimension | null): string | null {
  const spreads = curves.flatMap(({ label, points }) =>
    points.flatMap((point) =>
      Object.entries(point.metrics).flatMap(([metric, { least, most }]) =>
        /^tpot\.(?:p50|mean)$|_throughput$/.test(metric) && least > 0 ? { label, point, metric, least, most } : [],
      ),
    ),
  );
  const widest = maxBy(spreads, ({ least, most }) => most / least);
  if (!widest || widest.most / widest.least < WIDE) return null;
  const { label, point, metric, least, most } = widest;
  const { label: name, unit } = metricInfo(metric);
  const place = x && point.x !== null ? ` at ${placeInWords(x, point.x)}` : "";
  return `The repeats of ${label}${place} range from ${formatNumber(least)} to ${formatNumber(most)} ${unit} in ${inSentence(name)}. If they are unlike runs, edit them to say how.`;
}

export function offAxisCaution(curves: StudyCurve[], x: Dimension | null): string | null {
  const off = curves.flatMap(({ points }) => points.filter((point) => point.x === null)).length;
  if (!x || off === 0) return null;
  return `${plural(off, "configuration has", "configurations have")} no ${inSentence(x.label)}, and so ${off > 1 ? "are" : "is"} only in the table.`;
}
