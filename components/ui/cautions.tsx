import type { ReactNode } from "react";
import { Notice } from "./status";

/** What to know before trusting the charts beside it. */
export function Cautions({ notes }: { notes: string[] }): ReactNode {
  if (notes.length === 0) return null;
  return (
    <Notice tone="warn">
      {notes.map((note) => (
        <p key={note}>{note}</p>
      ))}
    </Notice>
  );
}
