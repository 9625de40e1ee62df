import { expect, test } from "vitest";
import { modelKey, normaliseHardware, normaliseModel } from "./names";

test.each(
  Object.entries({
    B200: ["NVIDIA B200-SXM-180GB", "DGX_B200", "b200", "B200_PCIe", "8xB200"],
    GB200: ["NVIDIA GB200", "gb200", "GB200 NVL72"],
    GB300: ["NVIDIA-GB300"],
    B300: ["NVIDIA B300 SXM6 AC"],
    H200: ["NVIDIA H200-SXM-141GB", "DGX_H200"],
    "H200 NVL": ["NVIDIA H200-NVL-141GB", "H200 NVL"],
    H100: ["NVIDIA H100 80GB HBM3", "h100_sxm5"],
    "H100 PCIe": ["NVIDIA H100 PCIe", "H100_PCIe", "H100-PCIE-80GB"],
    "H100 NVL": ["NVIDIA H100 NVL"],
    A100: ["DGX_A100"],
    "A100 40GB": ["NVIDIA A100-SXM4-40GB", "a100 40 GB", "A100_40G"],
    "A100 80GB": ["NVIDIA A100-SXM4-80GB", "A100 80GB"],
    "A100 PCIe 80GB": ["NVIDIA A100 80GB PCIe", "A100 PCIe 80GB"],
    H20: ["h20"],
    GH200: ["NVIDIA GH200 480GB"],
    MI355X: ["AMD Instinct MI355X"],
    "Graphics Device": ["NVIDIA Graphics Device"],
  }),
)("%s is known by its other names", (name, spellings) => {
  expect(spellings.map(normaliseHardware)).toEqual(spellings.map(() => name));
});

test.each([
  "Qwen/Qwen3-32B-FP8",
  "/scratch/models/Qwen3/Qwen3-32B-FP8/",
  "/root/.cache/huggingface/hub/models--Qwen--Qwen3-32B-FP8/snapshots/0a1b2c",
  "D:\\models\\Qwen3-32B-FP8",
])("%s is Qwen3-32B-FP8", (typed) => expect(normaliseModel(typed)).toBe("Qwen3-32B-FP8"));

test("a test id's spelling is the same model, and another size or precision is not", () => {
  expect(modelKey("gpt_oss_120b")).toBe(modelKey("openai/GPT-OSS-120B"));
  const distinct = ["/m/llama/8B", "/m/qwen/8B", "/m/llama/70B", "/m/llama/fp8", "Qwen3-32B", "Qwen3-32B-FP8"];
  expect(new Set(distinct.map(modelKey)).size).toBe(distinct.length);
});
