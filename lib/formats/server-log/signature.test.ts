import { expect, test } from "vitest";
import { judgeFiles } from "@/lib/services/ingest/testing/judge-files";
import { IN_ENGINE, log, traceback } from "./fixtures/lines";
import { signatureOfFinding } from "./signature";

const signatureOf = (message, traceback = null) => signatureOfFinding({ message, traceback });

test.each([
  ["Hang detected on rank 3 after 300.5 s", "Hang detected on rank 12 after 301 s"],
  ["Request cmpl-8a6fdecb lost its block at 0x7f3a10", "Request cmpl-77aa01bc lost its block at 0x55e0"],
  ["No stream 6dc5234b-d582-425d-9127-585b0877c96d here", "No stream 0074571c-1642-415d-a105-c8d118877c13 here"],
  ["Cannot connect to host node7:8001", "Cannot connect to host 10.0.0.4:8012"],
  ["Lease ended at 2026-05-13T21:00:07Z", "Lease ended at 2026-06-01T03:14:59Z"],
  ["Assertion failed: a > b (/build/a/kv.cpp:41)", "Assertion failed: a > b (/src/other/kv.cpp:97)"],
  [
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB",
    "Failed to initialize executor on rank 1: CUDA out of memory. Tried to allocate 20 MiB",
  ],
])("%s is the same failure as %s", (a, b) => {
  expect(signatureOf(a)).toBe(signatureOf(b));
});

test.each([
  ["Assertion failed: blocks are left", "Assertion failed: slots are left"],
  ["RuntimeError: CUDA error: misaligned address", "RuntimeError: CUDA error: unspecified launch failure"],
  ["KeyError: 4", "IndexError: 4"],
  ["Executor request failed. Reason: no free slot", "Executor request failed. Reason: the draft model is missing"],
])("%s is not %s", (a, b) => {
  expect(signatureOf(a)).not.toBe(signatureOf(b));
});

const causeIn = async (...lines) => (await judgeFiles({ "server.log": log(...lines) }))[0].findings[0];
const TYPE_ERROR = "TypeError: 'NoneType' object is not subscriptable";
const ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered";
const IN_TORCH = "site-packages/torch/cuda/streams.py synchronize";

/** Each writes one failure as raised in a file, on a machine that `n` stands for. */
const RAISED_IN = {
  "a bare assertion": (file) => traceback("AssertionError", IN_ENGINE, `${file}.py step`),
  "a TypeError": (file, n) => traceback(TYPE_ERROR, IN_ENGINE, `env${n}/site-packages/vllm/${file}/utils.py step`),
  "an illegal access, under torch's frames": (file) => traceback(ILLEGAL, IN_ENGINE, `${file}.py step`, IN_TORCH),
  "a segfault in Python's words": (file, n) => [
    "Fatal Python error: Segmentation fault\n",
    `Thread 0x7f0${n} (most recent call first):\n  File "/opt/idle${"xy"[n]}.py", line 3 in wait\n`,
    `Current thread 0x7f1${n} (most recent call first):\n  File "/opt/${file}.py", line 4${n} in step`,
  ],
  "a segfault in UCX's": (file, n) => [
    `[node${n}:4100 :0:4188] Caught signal 11 (Segmentation fault: address not mapped)`,
    "==== backtrace (tid: 4188) ====\n 0  /lib/libucs.so.0(ucs_handle_error+0x2e4) [0x7f01]",
    ` 1  /opt/v${n}/libtensorrt_llm.so(${file}_step+0x4${n}) [0x7f0${n}]`,
  ],
  "a segfault in OpenMPI's": (file, n) => [
    "[n7:01722] *** Process received signal ***\n[n7:01722] Signal: Segmentation fault (11)",
    `[n7:01722] [ 0] /lib/libc.so.6(+0x42520)[0x7f0${n}]\n[n7:01722] [ 1] /opt/lib${file}.so(+0x9${n})[0x7f1${n}]`,
  ],
};

test.each(Object.entries(RAISED_IN))("%s is told by where it was raised", async (_name, raised) => {
  const [first, again, other] = await Promise.all(
    [raised("sampler", 0), raised("sampler", 1), raised("cache", 0)].map((lines) => causeIn(lines)),
  );
  expect(again.signature).toBe(first.signature);
  expect(other.signature).not.toBe(first.signature);
  expect(signatureOfFinding(first)).toBe(first.signature);
});

test.each([
  "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB",
  "RuntimeError: LLM is shutting down",
])("%s is one failure wherever it surfaces", (message) => {
  expect(signatureOf(message, traceback(message, "a.py f"))).toBe(signatureOf(message, traceback(message, "b.py g")));
});

test("two places in one log are two findings", async () => {
  const [run] = await judgeFiles({
    "server.log": log(["a", "b", "a"].map((file) => RAISED_IN["a TypeError"](file, 0))),
  });
  expect(run.findings.map(({ count }) => count)).toEqual([2, 1]);
});

test("a C++ error is the same under two build roots", () => {
  const at = (place) => signatureOfFinding({ message: `CUDA runtime error in launch (${place})`, traceback: null });
  expect(at("../kernels/mla.cu:120")).toBe(at("/src/cpp/kernels/mla.cu:131"));
});
