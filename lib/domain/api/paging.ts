import { Problem } from "@/lib/util/problem";
import type { List, PageQuery } from "./queries";

export const badCursor = (): Problem =>
  new Problem(422, "cursor is not one that this list gave. Start again without it.");

export function offsetOf(cursor: string | undefined): number {
  if (cursor !== undefined && !/^\d{1,9}$/.test(cursor)) throw badCursor();
  return Number(cursor ?? 0);
}

/** A page of a list that the database can skip into. */
export async function readPage<T>(
  { limit, cursor }: PageQuery,
  read: (offset: number, limit: number) => Promise<T[]>,
): Promise<List<T>> {
  const offset = offsetOf(cursor);
  const rows = await read(offset, limit + 1);
  return { items: rows.slice(0, limit), nextCursor: rows.length > limit ? String(offset + limit) : null };
}

/** A page of a list that is short enough to hold whole. */
export function pageOf<T>(items: T[], { limit, cursor }: PageQuery): List<T> {
  const from = offsetOf(cursor);
  return {
    items: items.slice(from, from + limit),
    nextCursor: from + limit < items.length ? String(from + limit) : null,
  };
}
