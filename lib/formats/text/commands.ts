/** The commands that a file records: echoed in a log, saved by a script, or kept by the load tool in its results. */
import type { RecordedCommand } from "@/lib/domain/explore/reproduction";
import { stripTerminalCodes } from "@/lib/util/encoding";
import { withoutPrefix } from "./line-prefix";

type Found = Pick<RecordedCommand, "of" | "command"> & { line: number };

const SERVER = String.raw`vllm serve|vllm\.entrypoints\.openai\.api_server|sglang\.launch_server|sglang serve|trtllm-serve|llama-server|dynamo\.(?:frontend|vllm|sglang|trtllm)`;
const LOAD = String.raw`(?:aiperf|genai-perf) profile|vllm bench \w+|benchmark_serving(?:\.py)?|sglang\.bench_serving|guidellm benchmark|trtllm-bench|evalscope perf|genai-bench benchmark|inference-perf|token_benchmark_ray\.py|lm[-_]eval`;
const PROGRAM = new RegExp(String.raw`\b(?:(${SERVER})|${LOAD}) (?=\S)`);
/** A shell's trace or prompt, or words such as "Running command:". Advice, and a message about a command, have neither. */
const LEAD = /^(?:\++ |\$ |.*\b(?:command|running|launching|executing)\b[^:]*: *)?\s*/i;
const LAUNCHER = /^(?:\w+=\S*\s+)*(?:(?:exec|nohup|setsid|uv run) )*(?:\S*python[\d.]* (?:-u )?(?:-m )?)?(?:\S*[/.])?$/;
const KEPT_BY_AIPERF = /"cli_command":\s*("(?:[^"\\]|\\.)*")/;
const LONGEST = 20_000;

function keptByAiperf(text: string): Found[] {
  const match = KEPT_BY_AIPERF.exec(text);
  if (!match?.[1]) return [];
  try {
    return [{ of: "load", command: String(JSON.parse(match[1])), line: text.slice(0, match.index).split("\n").length }];
  } catch {
    return [];
  }
}

export function commandsIn(text: string): Found[] {
  if (/^\s*\{\s*"/.test(text) && text.includes('"cli_command"')) return keptByAiperf(text);
  if (!PROGRAM.test(text)) return [];
  const lines = text.split("\n").map((line) => withoutPrefix(stripTerminalCodes(line.slice(0, LONGEST))).trimEnd());
  return lines.flatMap((line, at): Found[] => {
    const program = PROGRAM.exec(line);
    const before = line.slice(0, program?.index);
    if (!program || before.length > 1000) return [];
    const start = LEAD.exec(before)?.[0].length ?? 0;
    if (!LAUNCHER.test(before.slice(start))) return [];
    let command = line.slice(start);
    // AIPerf's console wraps its command with no mark, up to the next heading.
    const isWrapped = (next: string): boolean => before.includes("CLI Command:") && /^(?![A-Z][\w ]+:)\S/.test(next);
    for (let next = at + 1; next < lines.length && command.length < LONGEST; next++) {
      const more = lines[next] ?? "";
      if (!command.endsWith("\\") && !isWrapped(more)) break;
      command += (command.endsWith("\\") ? "\n" : " ") + more;
    }
    // A script that was printed and not run still has its variables, and a sentence has no flags.
    const isRun = !/\$[\w{(]/.test(command) && (/\s--?[a-z]/i.test(command) || /serve \S+$/.test(command));
    return isRun ? [{ of: program[1] ? "server" : "load", command, line: at + 1 }] : [];
  });
}
