import type { ReactNode } from "react";
import { MORE_AT_ONCE, ShowMore } from "@/components/ui/folded";
import type { Part } from "@/lib/domain/review";

interface PartialListProps<T> {
  part: Part<T> & { notable?: number };
  /** What the rest are, once none of them needs attention. */
  quiet?: string;
  onMore(count: number): void;
  children(shown: T[]): ReactNode;
}

/** The rows that the server sent, and a button that asks it for more. */
export function PartialList<T>({ part, quiet, onMore, children }: PartialListProps<T>): ReactNode {
  const { items, total, notable = total } = part;
  return (
    <>
      {items.length > 0 && children(items)}
      <ShowMore
        hidden={total - items.length}
        rest={notable > items.length ? undefined : quiet}
        onClick={() => onMore(MORE_AT_ONCE)}
      />
    </>
  );
}
