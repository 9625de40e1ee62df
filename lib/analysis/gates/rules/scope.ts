import type { NewGateRule } from "@/lib/domain/gates/gate-rule";
import { modelKey, normaliseHardware } from "@/lib/domain/runs/names";

/** Equal for two rules of one scope, however each spells its model and hardware. */
export function scopeKey({ model, hardware, test }: NewGateRule): string {
  return JSON.stringify([model && modelKey(model), hardware && normaliseHardware(hardware), test]);
}
