import { expect, test } from "vitest";
import { parseTestId } from "./test-id";

test.each([
  [
    "stress_test.py::test_run_stress_test[Big-Model-816B-NVFP4_tp4-stress_time_180s_timeout_300s-MAX_UTILIZATION-stress-stage-alone]",
    "single-server",
    {
      kind: "stress",
      model: "Big-Model-816B-NVFP4",
      precision: "nvfp4",
      gpus: 4,
      topology: "tp4",
      variant: "MAX_UTILIZATION-stress-stage-alone",
    },
  ],
  [
    "DGX_B200-8_GPUs-PyTorch-1/test_disaggregated.py::test_disaggregated_stress_test[input8k-output1k-conc512-tiny_1b_fp4_mtp_triton_stress]",
    "disaggregated",
    {
      kind: "stress",
      model: "tiny_1b_fp4",
      precision: "fp4",
      variant: "mtp-triton",
      isl: 8192,
      osl: 1024,
      concurrency: 512,
      hardware: "DGX_B200",
    },
  ],
  [
    "test_disaggregated_mixed_stress_test[req10k-conc64-tiny_1b_mixed_stress]",
    "mixed",
    { kind: "stress", model: "tiny_1b", variant: "mixed", concurrency: 64 },
  ],
  ["test_disagg_cancellation_marathon[marathon_a.yaml]", "marathon", { kind: "stress" }],
  [
    "perf/test_perf.py::test_perf[tiny_1.5b-serve-pytorch-streaming-float8-maxbs:128-input_output_len:1024,512-reqs:320-con:64-ep:8-gpus:8]",
    "perf",
    {
      kind: "perf",
      model: "tiny_1.5b",
      precision: "fp8",
      streaming: true,
      isl: 1024,
      osl: 512,
      concurrency: 64,
      gpus: 8,
      topology: "tp8-ep8",
      variant: "serve-pytorch-maxbs:128",
    },
  ],
  [
    "tiny-cppmanager-exe-float16-input_output_len:128,128+512,32-quant:fp8",
    "perf",
    {
      kind: "perf",
      model: "tiny",
      precision: "fp8",
      streaming: false,
      gpus: 1,
      topology: "tp1",
      variant: "cppmanager-exe-input_output_len:128,128+512,32",
    },
  ],
  [
    "tiny_fp8-disagg_server-ctx_dp:4-gen_tp:4",
    "perf",
    { kind: "perf", model: "tiny_fp8", streaming: false, topology: "ctx1xtp4-dp-gen1xtp4", variant: "disagg_server" },
  ],
  [
    "test_perf_sanity.py::test_e2e[aggr_upload-ctx_only-gb200_tiny-fp4_8k1k_con4096_ctx1_dep4_mtp1_ccb-NIXL]",
    "perf",
    {
      kind: "perf",
      hardware: "gb200",
      model: "tiny-fp4",
      precision: "fp4",
      isl: 8192,
      osl: 1024,
      concurrency: 4096,
      variant: "ctx_only-ctx1_dep4_mtp1_ccb-NIXL",
    },
  ],
  ["stress_test/test_harness.py::test_parses_config", "other", {}],
])("%s", (id, workflow, fields) => {
  const parsed = parseTestId(id);
  expect([parsed.workflow, parsed.fields]).toEqual([workflow, fields]);
});
