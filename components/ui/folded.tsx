"use client";

import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatCount } from "@/lib/util/display";

const MORE_AT_ONCE = 200;

interface PartialListProps<T> {
  /** `notable` of the total need attention, and come first. */
  part: { items: T[]; total: number; notable?: number };
  /** What the rest are once none of them needs attention, such as "unchanged". */
  rest?: string;
  onMore(count: number): void;
  children(shown: T[]): ReactNode;
}

/** The first of a long list, and a button that asks for more. It goes at the foot of a flush card. */
export function PartialList<T>({ part, rest = "more", onMore, children }: PartialListProps<T>): ReactNode {
  const { items, total, notable = 0 } = part;
  const hidden = total - items.length;
  return (
    <>
      {items.length > 0 && children(items)}
      {hidden > 0 && (
        <button
          type="button"
          onClick={() => onMore(MORE_AT_ONCE)}
          className="flex w-full items-center gap-1.5 not-first:border-t px-4 py-2 text-muted -outline-offset-2 hover:bg-raised/50 hover:text-ink"
        >
          <ChevronDown size={14} aria-hidden />
          Show {hidden > MORE_AT_ONCE ? `${MORE_AT_ONCE} of ` : ""}
          {formatCount(hidden)} {notable > items.length ? "more" : rest}
        </button>
      )}
    </>
  );
}

interface FoldedProps<T> extends Pick<PartialListProps<T>, "rest" | "children"> {
  items: T[];
  /** How many are shown at first. */
  first: number;
}

/** The same, for a list that the page holds whole. */
export function Folded<T>({ items, first, ...list }: FoldedProps<T>): ReactNode {
  const [extra, setExtra] = useState(0);
  const part = { items: items.slice(0, first + extra), total: items.length };
  return <PartialList part={part} onMore={(count) => setExtra(extra + count)} {...list} />;
}
