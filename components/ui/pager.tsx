"use client";

import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

/** The cursor is in the URL, so the browser's Back is the previous page. */
export function Pager({
  cursor,
  nextCursor,
  onChange,
  inPlace,
}: {
  cursor: string | null;
  nextCursor: string | null;
  onChange(cursor: string | null): void;
  /** For a list at the foot of a page, which the reader should stay at. */
  inPlace?: boolean;
}): ReactNode {
  if (!cursor && !nextCursor) return null;
  const go = (to: string | null): void => {
    onChange(to);
    if (!inPlace) window.scrollTo(0, 0);
  };
  return (
    <div className="flex justify-end gap-2">
      <Button icon={ChevronsLeft} disabled={!cursor} onClick={() => go(null)}>
        First page
      </Button>
      <Button icon={ChevronRight} disabled={!nextCursor} onClick={() => go(nextCursor)}>
        Next page
      </Button>
    </div>
  );
}
