/** Where a failure was raised, from the frames of a Python traceback or of a crash's backtrace. */

/** Code that only passes a call on, or reports the crash. Unrelated bugs end in the same frames of it. */
const PLUMBING =
  /\/(?:torch|triton|numpy|asyncio|concurrent|multiprocessing|psutil|zmq|pydantic\w*|uvloop)\/|\/python[\d.]+\/\w+\.py|\/lib(?:c|pthread|ucs|stdc\+\+|gcc_s|asan|python[\d.]*|c10\w*|cuda\w*)[.-]|\b(?:ucs_\w+|gsignal|raise|abort|killpg|_*sigaction|_*pthread_kill\w*|__restore_rt|__cxa_\w+|_Unwind\w+|std::terminate|\w*[sS]ignal_?[hH]andler|ggml_(?:abort|print_backtrace)|__interceptor_\w+)\b|<unknown>", line 0, in 0x/;
const PYTHON_FRAME = /File "([^"]*)", line \d+,? in (.+)/;
/** OpenMPI's, UCX's, glog's, gdb's and the sanitizers'. */
const NATIVE_FRAME = /^\s*(?:\[ ?\d+\] (?=\S*[/(])|\d+ +(?=0x|\/)|#\d+ +(?=0x)|@ +(?=0x)|(?=\/\S+\(\S*\) ?\[0x))(.+)/;
const IN_PACKAGE = /\/(?:(?:site|dist)-packages|vllm|sglang|tensorrt_llm|dynamo)\//;

export const isFrame = (line: string): boolean => PYTHON_FRAME.test(line) || NATIVE_FRAME.test(line);

/** A frame's file and function, without what changes between builds and machines. Empty for plumbing and other lines. */
export function placeOfFrame(line: string): string {
  if (PLUMBING.test(line.replace(/, in (?:raise|abort)$/, ""))) return "";
  const [, file = "", name] = PYTHON_FRAME.exec(line) ?? [];
  // A package has many a utils.py, but the folder of a loose script depends on who ran it.
  if (name)
    return `${file
      .split("/")
      .slice(IN_PACKAGE.test(file) ? -2 : -1)
      .join("/")} ${name.trim()}`;
  const native = NATIVE_FRAME.exec(line)?.[1] ?? "";
  return native
    .replace(/\+?0x[0-9a-f]+|(?:\/[\w.+-]+)*\/|:\d+|\(unknown\)|\?\?+|[[\]()]/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

/** The innermost frame of a stack that is not plumbing. A traceback has it last, and a backtrace first. */
export function placeIn(stack: string | null): string {
  const lines = stack?.split("\n") ?? [];
  const innermostFirst = stack?.startsWith("Traceback (most recent call last)") ? lines.reverse() : lines;
  return innermostFirst.map(placeOfFrame).find(Boolean) ?? "";
}
