/** The `hardware`, `model` and `kind` of a comparison's query. */
import type { CompareQuery } from "@/lib/domain/release/comparison";
import { modelKey, normaliseHardware } from "@/lib/domain/runs/names";
import { sameHardware } from "./scope";

export type Narrowing = Pick<CompareQuery, "hardware" | "model" | "kind">;

export interface Labelled {
  model?: string | null;
  kind?: string | null;
}

export function isNarrowed({ hardware, model, kind }: Narrowing): boolean {
  return Boolean(hardware ?? model ?? kind);
}

export function hardwareNamed({ hardware }: Narrowing): string[] {
  return (
    hardware
      ?.split(",")
      .filter((name) => name.trim())
      .map(normaliseHardware) ?? []
  );
}

export function fitsHardware(narrowing: Narrowing, hardware: string | null): boolean {
  const wanted = hardwareNamed(narrowing);
  return wanted.length === 0 || [narrowing.hardware ?? null, ...wanted].some((name) => sameHardware(name, hardware));
}

/** Undefined is not known, and fits: a test that never ran must not slip out of sight for want of a label. */
export function fitsLabels({ model, kind }: Narrowing, each: Labelled): boolean {
  return (
    (!model || each.model === undefined || (each.model !== null && modelKey(each.model) === modelKey(model))) &&
    (!kind || each.kind === undefined || kind.split(",").includes(each.kind ?? ""))
  );
}
