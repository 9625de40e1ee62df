import fc from "fast-check";
import { expect, test } from "vitest";
import { CASE_FIELDS } from "@/lib/domain/runs/fields";
import { gpusOf } from "@/lib/domain/runs/topology";
import { fieldsFromNames, namesWarmUp } from "./path-names";
import { pathPartsOf } from "./path-parts";
import { matchPath } from "./path-pattern";

test.each([
  [
    "qwen_fp8_h200_tp8_conc16_isl1024_osl256",
    { precision: "fp8", hardware: "h200", topology: "tp8", concurrency: 16, isl: 1024, osl: 256 },
  ],
  ["TP4EP4/result.json", { topology: "tp4-ep4" }],
  ["tp-8/ep_8/a.json", { topology: "tp8-ep8" }],
  ["tp_4_gpus_8", { topology: "tp4", gpus: 8 }],
  ["results_concurrency_512_gpus_28_ctx_4_gen_24.json", { concurrency: 512, gpus: 28, topology: "ctx4-gen24" }],
  ["h200_x_8/in128_out2048.json", { hardware: "h200", gpus: 8, isl: 128, osl: 2048 }],
  ["8xH100-PCIe/ip128_op2048_np64.json", { hardware: "H100-PCIe", gpus: 8, isl: 128, osl: 2048 }],
  ["dsr1_8k1k_nvfp4_2gpu", { isl: 8192, osl: 1024, precision: "nvfp4", gpus: 2 }],
  ["vllm-2.5qps-model.json", { requestRate: 2.5 }],
  ["1p2d_tp4", { topology: "1p2d" }],
  ["disagg-false_tp4", { topology: "tp4" }],
  ["prefill_tp4_decode_tp8", {}],
  ["h100_vs_h200", {}],
  ["fp8_vs_awq/awq", {}],
  ["itkns-512-otkns-85", { isl: 512, osl: 85 }],
  ["model_tep8", { topology: "tp8-ep8" }],
  ["model_dep4", { topology: "tp4-ep4-dp" }],
  ["8xH100/tp2", { hardware: "H100", topology: "tp2" }],
  ["8xH100/dp2_tp4", { hardware: "H100", gpus: 8, topology: "dp2-tp4" }],
  ["8xH100/dp2_tp2", { hardware: "H100", topology: "dp2-tp2" }],
  ["8xH100/1p1d", { hardware: "H100", topology: "1p1d" }],
  ["DGX-H200_H200-SXM-141GBx8", { hardware: "H200-SXM-141GB", gpus: 8 }],
  ["2nodes_8xH100", { hardware: "H100" }],
  ["h100_x86", { hardware: "h100" }],
  ["tp2_pp512", { topology: "tp2" }],
  ["tp4_draft_tp1", { topology: "tp4" }],
  ...["ctx_tp4_gen_tp4", "2xtp4", "tp4_x2", "tp2_replicas4", "4workers/tp1", "tp4_cp2", "tp99", "b100"].map((name) => [
    name,
    {},
  ]),
  ...["gpus_0_1", "gpus4-7", "gpus4567", "gpus0123"].map((name) => [name, {}]),
  ["kv_cache_fp8/fp8_kv", {}],
  ["Qwen3-235B-A22B/gpu0/pp512/step4/http2/a3ep4f", {}],
])("%s", (path, fields) => expect(fieldsFromNames(path)).toEqual(fields));

test("the machine's size yields to a layout that the files give", () => {
  expect(fieldsFromNames("h200_x_8", true)).toEqual({ hardware: "h200" });
});

test.each(["ep8", "tp1_ep8", "tp4_dp2"])("%s does not tell how many GPUs there are", (name) => {
  expect(gpusOf(fieldsFromNames(name).topology)).toBeNull();
});

test.each([
  ["warmup/c8.json", true],
  ["n4/kv_warm-up.json", true],
  ["no_warmup/a.json", false],
  ["warmup_off.json", false],
  ["warmup_128.json", true],
  ["c8_warmup1.json", true],
  ["c8_warmup100.json", false],
])("%s as a warm-up", (path, is) => expect(namesWarmUp(path)).toBe(is));

const none = Object.fromEntries(CASE_FIELDS.map((name) => [name, null]));

test.each([
  ["ray/run_2/c8.json", { concurrency: 8 }, ["ray"]],
  ["tp4/trial_0003/16", { topology: "tp4", concurrency: 16 }, []],
  ["tp4/exp2", { topology: "tp8" }, ["tp4", "exp2"]],
  ["vllm-infqps-concurrency8-Qwen3-32B-20260101-120000.json", { concurrency: 8, model: "Qwen3-32B" }, ["vllm"]],
  ["bs8_conc8.json", { concurrency: 8 }, ["bs8"]],
  ["agg-vllm-24C", { concurrency: 24 }, ["agg-vllm"]],
  ["8/conc8.json", { concurrency: 8 }, ["8"]],
  ["gpt-4-1_550_150_kv.json", { model: "gpt-4.1", isl: 550, osl: 150 }, ["kv"]],
  ["8/8.json", { concurrency: 8 }, ["8"]],
  ["c2_r2.json", { concurrency: 2 }, ["r2"]],
  ["kv_tep8", { topology: "tp8-ep8" }, ["kv"]],
])("what %s adds to its fields", (path, fields, parts) => {
  expect(pathPartsOf(path, { ...none, ...fields })).toEqual(parts);
});

const file = (path) => ({ source: path, file: path });
const folder = (path) => ({ source: path, file: `${path}/profile_export_aiperf.json` });

test.each([
  ["N{gpus}/{variant}/**", folder("N4/kv"), { gpus: 4, variant: "kv" }],
  ["N{gpus}/{variant}/**", file("N4/kv/a/b.json"), { gpus: 4, variant: "kv" }],
  ["{variant}/*.json", folder("kv"), { variant: "kv" }],
  [
    "{label.engine}/bs{profile.max_batch_size}_*.json",
    file("ray/bs64_a_b.json"),
    { labels: { engine: "ray" }, profile: { max_batch_size: "64" } },
  ],
  ["**/{isl}x{osl}.json", file("8kx1k.json"), { isl: 8192, osl: 1024 }],
  ["**/{variant}/{variant}", folder("a/b/c"), { variant: "b-c" }],
  ["N{gpus}/**", file("Nfour/a.json"), undefined],
  ["N{gpus}/**", file("N0/a.json"), undefined],
  ["{variant}.json", file("a/b.json"), undefined],
  ["(a+){variant}.json", file("(a+)b.json"), { variant: "b" }],
])("%s", (pattern, path, fields) => expect(matchPath(pattern, path)?.fields).toEqual(fields));

test("no name or pattern throws", () => {
  const pieces = ["tp", "4", "0", "_", "/", "x", "h100", "gpus", "*", "**", "k", "in", "out", ".json", "(", "\\", "é"];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((each) => each.join(""));
  fc.assert(
    fc.property(text, text, (path, pattern) => {
      const fields = fieldsFromNames(path);
      expect(pathPartsOf(path, { ...none, ...fields, model: pattern || null }).every(Boolean)).toBe(true);
      expect(matchPath(`${pattern}{variant}`, file(path))?.fields.gpus).toBeUndefined();
    }),
    { seed: 15, numRuns: 300 },
  );
});
