import { compareNaturally } from "@/lib/util/text";

/** Newest first, going by the name alone: a higher number, then a Grace system before a plain board, then B before H. */
export function compareHardware(a: string | null, b: string | null): number {
  const number = (name: string | null): number =>
    name === null ? -1 : Number(/^[A-Z]{1,2}(\d{2,3})\D?(?: |$)/.exec(name)?.[1] ?? 0);
  const grace = (name: string | null): number => Number(/^G[A-Z]\d/.test(name ?? ""));
  return number(b) - number(a) || grace(b) - grace(a) || compareNaturally(a ?? "", b ?? "");
}
