import { known } from "@/lib/util/collections";
import type { Fields } from "./fields";
import { plausibleFields } from "./read-fields";
import { STAGE } from "./test-name";
import { topologyOf } from "./topology";

export type Workflow = "single-server" | "disaggregated" | "mixed" | "marathon" | "perf" | "other";

export interface ParsedTestId {
  workflow: Workflow;
  fields: Fields;
  requests?: number;
}

const PRECISION = /^(?:(?:nv|mx)?fp(?:4|8|16)|bf16|int[48])$/i;
const DTYPES = new Map([
  ["float4", "fp4"],
  ["float8", "fp8"],
  ["float16", "fp16"],
  ["bfloat16", "bf16"],
  ["float32", "fp32"],
]);
const CASE_OPTION = /^(?:mtp\d*|eagle\d*|trtllm|triton|cutlass|dp|(?:tp|ep|pp)\d+|mixed)$/;

function precisionInName(name: string): string | undefined {
  return name
    .split(/[-_ ]/)
    .findLast((word) => PRECISION.test(word))
    ?.toLowerCase();
}

function tokens(text: string | undefined): number | undefined {
  const parts = /^(\d+)(k?)$/.exec(text ?? "");
  return parts ? Number(parts[1]) * (parts[2] ? 1024 : 1) : undefined;
}

/** `gpt_oss_120b_eagle_trtllm_stress`: the model, then options. */
function disaggregatedCase(name: string): Fields {
  const words = name.replace(/_stress$/, "").split("_");
  const firstOption = words.findIndex((word) => CASE_OPTION.test(word));
  const options = firstOption > 0 ? words.splice(firstOption) : [];
  const model = words.join("_");
  return known({ model, precision: precisionInName(model), variant: options.join("-") || undefined });
}

function singleServer(parameters: string): ParsedTestId | null {
  const parts = /^(.+)_tp(\d+)-stress_time_\d+s_timeout_\d+s-(.+)$/.exec(parameters);
  if (!parts) return null;
  const [, model = "", tp, variant] = parts;
  const fields = {
    kind: "stress",
    model,
    precision: precisionInName(model),
    gpus: Number(tp),
    topology: `tp${tp}`,
    variant,
  } as const;
  return { workflow: "single-server", fields };
}

function disaggregated(parameters: string): ParsedTestId | null {
  const parts = /^input(\d+k?)-output(\d+k?)-conc(\d+)-(.+)$/.exec(parameters);
  if (!parts) return null;
  const load = { isl: tokens(parts[1]), osl: tokens(parts[2]), concurrency: Number(parts[3]) };
  return { workflow: "disaggregated", fields: { kind: "stress", ...load, ...disaggregatedCase(parts[4] ?? "") } };
}

function mixed(parameters: string): ParsedTestId | null {
  const parts = /^req\d+k?-conc(\d+)-(.+)$/.exec(parameters);
  if (!parts) return null;
  return {
    workflow: "mixed",
    fields: { kind: "stress", concurrency: Number(parts[1]), ...disaggregatedCase(parts[2] ?? "") },
  };
}

function perf(parameters: string): ParsedTestId | null {
  const parts = /^([^-]+)((?:-subtype:[^-]+)?-(?:bench|serve|disagg_server|cpp|cppmanager)(?:-.+)?)$/.exec(parameters);
  if (!parts) return null;
  const words = (parts[2] ?? "").split("-").filter(Boolean);
  const values = new Map(
    words.filter((word) => word.includes(":")).map((word) => word.split(/:(.*)/) as [string, string]),
  );
  const take = (key: string): string | undefined => {
    const value = values.get(key);
    values.delete(key);
    return value;
  };
  const size = (key: string): number | undefined => Number(take(key)) || undefined;
  const lengths = /^(\d+),(\d+)$/.exec(values.get("input_output_len") ?? "");
  if (lengths) take("input_output_len");
  const workers = (role: string): string | null => {
    const dp = size(`${role}_dp`);
    const tp = size(`${role}_tp`) ?? dp;
    return tp ? `${role}1x${topologyOf({ tp, attentionDp: dp !== undefined })}` : null;
  };
  const [context, generation] = [workers("ctx"), workers("gen")];
  const [pp, ep, tp] = [size("pp"), size("ep"), size("tp")];
  const gpus = size("gpus") ?? (tp ?? 1) * (pp ?? 1);
  // The request count sizes the run. It does not change what is measured.
  const requests = size("reqs");
  const fields = {
    kind: "perf",
    model: parts[1],
    precision: take("quant") ?? words.map((word) => DTYPES.get(word)).find(Boolean),
    streaming: words.includes("streaming"),
    isl: lengths ? Number(lengths[1]) : undefined,
    osl: lengths ? Number(lengths[2]) : undefined,
    concurrency: size("con"),
    ...(context && generation
      ? { topology: `${context}-${generation}` }
      : { gpus, topology: topologyOf({ tp: tp ?? gpus / (pp ?? 1), pp, ep }) }),
  } as const;
  const rest = words.filter((word) =>
    word.includes(":") ? values.has(word.split(":")[0] ?? "") : word !== "streaming" && !DTYPES.has(word),
  );
  return { workflow: "perf", fields: { ...fields, variant: rest.join("-") }, requests };
}

function perfSanity(parameters: string): ParsedTestId | null {
  const parts =
    /^(?:aggr|disagg)(?:_upload)?-(?:(ctx_only|gen_only|e2e)-)?([a-z]+\d+)_(.+?)_(\d+k?)(\d+k)_con(\d+)_(.+)$/.exec(
      parameters,
    );
  if (!parts) return null;
  const [, mode, hardware, model = "", isl, osl, concurrency, rest] = parts;
  const load = { isl: tokens(isl), osl: tokens(osl), concurrency: Number(concurrency) };
  const variant = [mode, rest].filter(Boolean).join("-");
  return {
    workflow: "perf",
    fields: { kind: "perf", hardware, model, precision: precisionInName(model), ...load, variant },
  };
}

function byName(id: string): ParsedTestId {
  if (/test_disagg_cancellation_marathon/.test(id)) return { workflow: "marathon", fields: { kind: "stress" } };
  if (/test_disaggregated_mixed_stress_test/.test(id)) return { workflow: "mixed", fields: { kind: "stress" } };
  if (/test_disaggregated_stress_test/.test(id)) return { workflow: "disaggregated", fields: { kind: "stress" } };
  // Only the function's name counts: the stress folder also holds the harness's own unit tests.
  const name = id.replace(/\[.*$/s, "").split("::").at(-1) ?? "";
  return { workflow: "other", fields: /(?:^|_)stress(?:_|$)/.test(name) ? { kind: "stress" } : {} };
}

/** Reads the case out of a TensorRT-LLM test id, whole or only its parameters. */
export function parseTestId(id: string | null | undefined): ParsedTestId {
  if (!id) return { workflow: "other", fields: {} };
  const parameters = /\[(.+)\]$/.exec(id)?.[1] ?? id;
  const grammars = [singleServer, disaggregated, mixed, perfSanity, perf];
  const parsed = grammars.map((grammar) => grammar(parameters)).find(Boolean) ?? byName(id);
  const platform = STAGE.exec(id)?.[1];
  const hardware = parsed.fields.hardware ?? (platform && /\d/.test(platform) ? platform : undefined);
  return { ...parsed, fields: plausibleFields({ ...parsed.fields, hardware }) };
}
