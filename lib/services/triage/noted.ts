import { omit } from "es-toolkit";
import { notedFrom } from "@/lib/analysis/triage/noted";
import type { RegressionGroup } from "@/lib/domain/regressions/regression";
import type { TriageFilter } from "@/lib/domain/regressions/trends";
import type { Noted } from "@/lib/domain/triage/notes";
import { lapsesIn, notesOn } from "@/lib/store/triage/notes";

type Named = Pick<RegressionGroup, "firstBadBuild" | "state">;

/** Resolves to what people have said of any one of these groups. */
export async function readNotes(groups: RegressionGroup[], filter: TriageFilter): Promise<(group: Named) => Noted> {
  const notes = await notesOn(groups, filter);
  const lapses = notes.some(({ kind }) => kind === "dismissed") ? await lapsesIn(groups, filter) : [];
  return (group) => {
    const isOwn = ({ firstBadBuild, state }: Named): boolean =>
      firstBadBuild === group.firstBadBuild && state === group.state;
    const own = notes.filter(isOwn).map((note) => omit(note, ["firstBadBuild", "state"]));
    return notedFrom(own, lapses.find(isOwn)?.lapsed ?? null);
  };
}
