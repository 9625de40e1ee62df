import { mapValues } from "es-toolkit";
import { type Load, REQUEST_OK, type RequestRecords } from "@/lib/domain/ingest/evidence";

/**
 * A load's own part of the records of several that ran in turn, which are in the order that they were sent. It is the
 * stretch of as many requests, sent over just as long, with as many successes.
 */
export function ownRecords(all: RequestRecords, { counts, timing }: Load): RequestRecords | undefined {
  const size = (counts?.ok ?? 0) + (counts?.errored ?? 0);
  if (size < 2 || timing?.sendSeconds === undefined) return undefined;
  const sentOver = timing.sendSeconds * 1000;
  const first = all.start.findIndex((start, at) => Math.abs((all.start[at + size - 1] ?? 0) - start - sentOver) < 1e-4);
  if (first < 0) return undefined;
  const own = mapValues(all, (column) => column.slice(first, first + size));
  return own.status.filter((status) => status === REQUEST_OK).length === counts?.ok ? own : undefined;
}
