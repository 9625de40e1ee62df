import { sumBy, uniq } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { gpusOf, topologyOf } from "@/lib/domain/runs/topology";
import { listAt, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { isPresent } from "@/lib/util/collections";

interface Engine {
  role: string | undefined;
  replicas: number;
  accelerator: unknown;
}

/** 0.2 lists each kind of engine with its replicas, and 0.1 each replica. */
function enginesOf(scenario: unknown): Engine[] {
  const kinds = listAt(scenario, "stack")
    .map((component) => valueAt(component, "standardized"))
    .filter((component) => textAt(component, "kind") === "inference_engine")
    .map((engine) => ({
      role: textAt(engine, "role"),
      replicas: numberAt(engine, "replicas") ?? 1,
      accelerator: valueAt(engine, "accelerator"),
    }));
  const replicas = listAt(scenario, "host.accelerator").map((accelerator, at) => ({
    role: textAt(scenario, `host.type.${at}`),
    replicas: 1,
    accelerator,
  }));
  return [...kinds, ...replicas].filter((engine) => engine.replicas > 0);
}

/** The converter writes these where it does not know. */
export const named = (text: string | undefined): string | undefined =>
  /^(?:unknown|auto|none|n\/a)?$/i.test(text ?? "") ? undefined : text;

const only = <T>(values: (T | undefined)[]): T | undefined => (uniq(values).length === 1 ? values[0] : undefined);

function layoutOf(engines: Engine[]): string | undefined {
  return only(
    engines.map(({ accelerator }) => {
      const [tp, pp, ep] = ["tp", "pp", "ep"].map((size) => numberAt(accelerator, `parallelism.${size}`));
      return tp && tp > 0 ? topologyOf({ tp, pp, ep }) : undefined;
    }),
  );
}

function topologyIn(engines: Engine[]): string | undefined {
  if (!engines.some(({ role }) => role === "prefill")) return layoutOf(engines);
  const sides = Object.entries({ ctx: "prefill", gen: "decode" }).map(([side, role]) => {
    const own = engines.filter((engine) => engine.role === role);
    const layout = layoutOf(own);
    return layout && `${side}${sumBy(own, ({ replicas }) => replicas)}x${layout}`;
  });
  return sides.every(isPresent) ? sides.join("-") : undefined;
}

/** What a report's scenario says of the servers. */
export function deploymentOf(scenario: unknown): Fields {
  const engines = enginesOf(scenario);
  const gpus = sumBy(engines, ({ replicas, accelerator }) => {
    const count = numberAt(accelerator, "count") ?? 0;
    return count > 0 ? replicas * count * Math.max(1, numberAt(accelerator, "parallelism.workers") ?? 1) : Number.NaN;
  });
  const topology = topologyIn(engines);
  const models = listAt(scenario, "stack").map((component) => textAt(component, "standardized.model.name"));
  return plausibleFields({
    model: named(textAt(scenario, "model.name") ?? only(models.filter(isPresent))),
    precision: named(textAt(scenario, "model.quantization")),
    hardware: named(only(engines.map(({ accelerator }) => textAt(accelerator, "model")))),
    gpus,
    // Data parallelism within a worker has no notation of ours.
    topology: topology?.startsWith("ctx") && gpusOf(topology) !== gpus ? undefined : topology,
  });
}
