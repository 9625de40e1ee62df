import { access, log, TRTLLM_START, traceback, trtllm } from "../../../lib/formats/server-log/fixtures/lines";

const died = (...lines: string[]) => log(TRTLLM_START, access(), lines);
const raised = (what: string, file: string) =>
  died(trtllm(5, "E", `Error in event loop: ${what}`), trtllm(5, "E", traceback(what, `tensorrt_llm/${file} step`)));
const crashed = (file: string) =>
  died(
    "Fatal Python error: Segmentation fault",
    "",
    "Current thread 0x00007f3c (most recent call first):",
    `  File "/opt/tensorrt_llm/${file}", line 7 in forward`,
  );
const refused = (reason: string) =>
  died(trtllm(5, "E", `Error in event loop: Executor request failed. Reason: ${reason}`));
const NONE = "TypeError: 'NoneType' object is not subscriptable";

/** The first release gave one signature to all those of a kind. */
export const LOGS = {
  typeErrorInSampler: raised(NONE, "sampler.py"),
  typeErrorInRouter: raised(NONE, "router.py"),
  typeErrorNowhere: died(trtllm(5, "E", `Error in event loop: ${NONE}`)),
  segfaultInAttention: crashed("attention.py"),
  segfaultInMoe: crashed("moe.py"),
  refusedForLength: refused("the prompt is longer than the cache"),
  refusedForAdapter: refused("the adapter was never loaded"),
  refusedForGrammar: refused("the grammar does not compile"),
  keyErrorInCache: raised("KeyError: 'the block that was evicted'", "cache.py"),
  keyErrorInDrafter: raised("KeyError: 'the block that was evicted'", "drafter.py"),
  valueError: raised("ValueError: the draft has no tokens to verify", "drafter.py"),
};
