"use client";

import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "@/lib/domain/display";

const STEP = 200;

interface FoldedProps<T> {
  items: T[];
  /** How many are shown at first. */
  first: number;
  /** What the rest are, such as "unchanged". */
  rest?: string;
  children(shown: T[]): ReactNode;
}

/** The first of a long list, and a button for more. It goes at the foot of a flush card. */
export function Folded<T>({ items, first, rest = "more", children }: FoldedProps<T>): ReactNode {
  const [extra, setExtra] = useState(0);
  const shown = items.slice(0, first + extra);
  const hidden = items.length - shown.length;
  return (
    <>
      {shown.length > 0 && children(shown)}
      {hidden > 0 && (
        <button
          type="button"
          onClick={() => setExtra(extra + STEP)}
          className="flex w-full items-center gap-1.5 not-first:border-t px-4 py-2 text-muted -outline-offset-2 hover:bg-raised/50 hover:text-ink"
        >
          <ChevronDown size={14} aria-hidden />
          Show {hidden > STEP ? `${STEP} of ` : ""}
          {formatCount(hidden)} {rest}
        </button>
      )}
    </>
  );
}
