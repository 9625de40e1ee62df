import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { topologyOf } from "@/lib/domain/runs/topology";
import { numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { known } from "@/lib/util/collections";

/** Some of its flags are text. */
const isOn = (row: unknown, key: string): boolean => /^(?:true|on)$/i.test(String(valueAt(row, key)));

export const isAgentic = (row: unknown): boolean =>
  textAt(row, "scenario_type")?.startsWith("agentic") ?? numberAt(row, "num_requests_total") !== undefined;

function workerOf(row: unknown, prefix: string): { topology: string; gpus: number } | undefined {
  const [tp, pp, cp, ep] = ["tp", "pp", "pcp_size", "ep"].map((key) => numberAt(row, prefix + key));
  if (!tp) return undefined;
  const attentionDp = isOn(row, `${prefix}dp_attention`);
  return { topology: topologyOf({ tp, pp, cp, ep, attentionDp }), gpus: tp * (pp || 1) * (cp || 1) };
}

export interface Layout {
  topology?: string;
  gpus?: number;
  /** Set where prefill has GPUs of its own. */
  decodeGpus?: number;
}

export function layoutOf(row: unknown): Layout {
  const [prefillGpus, decodeGpus] = [numberAt(row, "num_prefill_gpu"), numberAt(row, "num_decode_gpu")];
  if (!prefillGpus || !(isOn(row, "is_multinode") || isOn(row, "disagg")))
    return workerOf(row, "") ?? workerOf(row, "decode_") ?? {};
  const [prefill, decode] = ["prefill_", "decode_"].map((role) => {
    const worker = workerOf(row, role);
    return worker && `${numberAt(row, `${role}num_workers`) || 1}x${worker.topology}`;
  });
  // Workers that do both are listed as prefill.
  if (!decodeGpus) return { gpus: prefillGpus, topology: prefill?.replace(/^1x/, "") };
  const topology = prefill && decode ? `ctx${prefill}-gen${decode}` : `prefill${prefillGpus}-decode${decodeGpus}`;
  return { topology, gpus: prefillGpus + decodeGpus, decodeGpus };
}

/** Whatever else two rows of one deployment and load can differ in. */
function variantOf(row: unknown): string {
  const set = (prefix: string, ...keys: string[]): string | undefined => {
    const value = textAt(row, ...keys);
    return value && !/^(?:none|off)$/i.test(value) ? prefix + value : undefined;
  };
  const shards = ["", "prefill_", "decode_"].map((role) => {
    const size = numberAt(row, `${role}dcp_size`) ?? 1;
    return size > 1 ? `${role}dcp${size}` : undefined;
  });
  const mixed = textAt(row, "prefill_hw") !== textAt(row, "decode_hw");
  return [
    isAgentic(row) ? "agentic" : set("", "engine_mode"),
    set("", "spec_decoding") ?? (isOn(row, "mtp") ? "mtp" : undefined),
    set("offload-", "offloading", "kv_offloading", "offload_mode"),
    set("", "kv_offload_backend", "kv_offload_backend.name"),
    ...shards,
    set("", "router.name"),
    set("", "kv_p2p_transfer"),
    mixed ? `${textAt(row, "prefill_hw")}-to-${textAt(row, "decode_hw")}` : undefined,
  ]
    .filter(Boolean)
    .join("-");
}

export function fieldsOf(row: unknown): Fields {
  const { topology, gpus } = layoutOf(row);
  const runner = textAt(row, "hw");
  const length = (key: string): number | undefined => (!isAgentic(row) && numberAt(row, key)) || undefined;
  return plausibleFields({
    model: textAt(row, "model", "infmax_model_prefix"),
    // The runner's name is the GPU's and then its cluster's: `b200-dgxc`.
    hardware: runner?.replace(/^cluster:/, "").replace(/^([a-z]+\d{2,}[a-z]?)-.+/i, "$1"),
    gpus,
    topology,
    framework: textAt(row, "framework")?.replace(/\btrt$/, "trtllm"),
    precision: textAt(row, "precision"),
    variant: variantOf(row),
    isl: length("isl"),
    osl: length("osl"),
    concurrency: numberAt(row, "conc", "users"),
    image: textAt(row, "image"),
    labels: known({
      runner,
      recipe: textAt(row, "recipe_fingerprint")?.slice(0, 12),
      dataset: textAt(row, "dataset.hf_dataset_name", "dataset.loader")?.slice(0, 200),
    }),
  });
}
