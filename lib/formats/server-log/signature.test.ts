import { expect, test } from "vitest";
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
])("%s is not %s", (a, b) => {
  expect(signatureOf(a)).not.toBe(signatureOf(b));
});
