"use client";

import { Bug, MessageSquare, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { OutsideLink } from "@/components/ui/page";
import type { TriageItem } from "@/lib/domain/regressions/trends";
import { type Lapse, RUNS_TO_LAPSE } from "@/lib/domain/triage/constants";
import type { TriageNote } from "@/lib/domain/triage/notes";
import { formatTime, plural } from "@/lib/util/display";

const LAPSES: Record<Lapse, string> = {
  grew: "it has grown since",
  repeated: "a later run regressed too",
  confirmed: "it has been confirmed since",
  lasted: `it has lasted ${RUNS_TO_LAPSE} more runs`,
};

/** For a regression's closed row. */
export function NotesInShort({ item: { owner, bug, notes, dismissal } }: { item: TriageItem }): ReactNode {
  const comments = notes.filter(({ kind }) => kind === "comment").length;
  const facts = [
    owner && { Icon: UserRound, name: "Owner", shown: owner },
    bug && { Icon: Bug, name: "Bug", shown: <OutsideLink href={bug} /> },
    comments > 0 && { Icon: MessageSquare, name: "Comments", shown: plural(comments, "comment") },
  ].filter((fact) => typeof fact === "object" && fact !== null);
  return (
    <>
      {facts.length > 0 && (
        <div className="mt-1 flex flex-wrap gap-x-4 text-xs leading-5">
          {facts.map(({ Icon, name, shown }) => (
            <span key={name} className="min-w-0">
              <Icon size={12} className="mr-1 inline align-[-1px] text-muted" role="img" aria-label={name} />
              {shown}
            </span>
          ))}
        </div>
      )}
      {dismissal?.lapsed && (
        <div className="mt-1 text-warn text-xs">It was dismissed as noise, but {LAPSES[dismissal.lapsed]}.</div>
      )}
    </>
  );
}

function didWhat({ kind, text }: TriageNote): ReactNode {
  if (kind === "owner") return text ? `made ${text} its owner` : "removed its owner";
  if (kind === "bug")
    return text ? (
      <>
        linked <OutsideLink href={text} />
      </>
    ) : (
      "removed its bug link"
    );
  return { comment: "commented", dismissed: "dismissed it as noise", reopened: "reopened it" }[kind];
}

export function NoteList({ notes }: { notes: TriageNote[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <ol aria-label="Notes" className="flex flex-col gap-1.5 border-t px-4 py-3 [overflow-wrap:anywhere]">
      {notes.map((note) => (
        <li key={note.id}>
          <div className="text-muted text-xs leading-5">
            <span className="font-medium text-ink">{note.by}</span> {didWhat(note)} ·{" "}
            <time dateTime={note.at} className="whitespace-nowrap">
              {formatTime(note.at)}
            </time>
          </div>
          {(note.kind === "comment" || note.kind === "dismissed") && note.text && (
            <p className="max-w-prose whitespace-pre-wrap border-l-2 pl-3">{note.text}</p>
          )}
        </li>
      ))}
    </ol>
  );
}
