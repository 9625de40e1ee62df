"use client";

import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "@/lib/domain/display";

export const MORE_AT_ONCE = 200;

interface ShowMoreProps {
  hidden: number;
  /** What the rest are, such as "unchanged". */
  rest?: string;
  onClick(): void;
}

/** It goes at the foot of a flush card. */
export function ShowMore({ hidden, rest = "more", onClick }: ShowMoreProps): ReactNode {
  if (hidden <= 0) return null;
  return (
    <button
      type="button"
      onClick={onClick}
      className="flex w-full items-center gap-1.5 not-first:border-t px-4 py-2 text-muted -outline-offset-2 hover:bg-raised/50 hover:text-ink"
    >
      <ChevronDown size={14} aria-hidden />
      Show {hidden > MORE_AT_ONCE ? `${MORE_AT_ONCE} of ` : ""}
      {formatCount(hidden)} {rest}
    </button>
  );
}

interface FoldedProps<T> extends Pick<ShowMoreProps, "rest"> {
  items: T[];
  /** How many are shown at first. */
  first: number;
  children(shown: T[]): ReactNode;
}

/** The first of a long list, and a button for more. */
export function Folded<T>({ items, first, rest, children }: FoldedProps<T>): ReactNode {
  const [extra, setExtra] = useState(0);
  const shown = items.slice(0, first + extra);
  return (
    <>
      {shown.length > 0 && children(shown)}
      <ShowMore hidden={items.length - shown.length} rest={rest} onClick={() => setExtra(extra + MORE_AT_ONCE)} />
    </>
  );
}
