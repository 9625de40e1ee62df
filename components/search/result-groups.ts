import { Box, ChartLine, ChartSpline, FlaskConical, type LucideIcon, Package, ShipWheel } from "lucide-react";
import type { Tone } from "@/components/ui/status";
import { VERDICT_LOOKS } from "@/components/ui/status";
import { caseLink, runLink, runsLink, studyLink } from "@/lib/client/links";
import { comparisonPath } from "@/lib/domain/release/comparison-terms";
import type { SearchResults } from "@/lib/domain/search/search";
import { formatTime } from "@/lib/util/display";

export interface Entry {
  href: string;
  label: string;
  icon: LucideIcon;
  tone?: Tone;
  note?: string;
}

export type Groups = Record<string, Entry[]>;

export function resultGroups({ builds, models, tests, studies, cases, runs }: SearchResults): Groups {
  const named =
    (filter: string, icon: LucideIcon) =>
    ({ name }: { name: string }): Entry => ({
      href: runsLink({ [filter]: name }),
      label: name,
      icon,
    });
  return {
    Builds: [
      ...builds.map(named("build", Package)),
      ...builds.slice(0, 1).map(({ name }) => ({
        href: comparisonPath({ head: `build:${name}` }),
        label: `Can ${name} ship?`,
        icon: ShipWheel,
      })),
    ],
    Studies: studies.map(({ name }) => ({ href: studyLink(name), label: name, icon: ChartSpline })),
    Models: models.map(named("model", Box)),
    Tests: tests.map(named("test", FlaskConical)),
    Cases: cases.map(({ id, label }) => ({ href: caseLink(id), label, icon: ChartLine })),
    Runs: runs.map(({ id, label, verdict, startedAt }) => {
      const { label: word, ...look } = VERDICT_LOOKS[verdict];
      return { href: runLink(id), label, ...look, note: `${word} · ${formatTime(startedAt)}` };
    }),
  };
}
