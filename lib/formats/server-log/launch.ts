/** How a server was started: its command line as a script echoed it, or the arguments that it logged. */

import { agreedFields, type Fields, type SettingsMap } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { topologyOf, topologyOfSizes } from "@/lib/domain/runs/topology";
import type { Line, Scanner } from "@/lib/formats/format";
import { withoutPrefix } from "@/lib/formats/text/line-prefix";

type Arguments = Map<string, string>;

/**
 * Only settings that are known to bear on speed are kept. A port, a seed or an address differs every night, and would
 * start a new history each time.
 */
const SETTING =
  /^(?:max_(?:num_seqs|num_batched_tokens|model_len|running_requests|prefill_tokens|batch_size|num_tokens|seq_len)|gpu_memory_utilization|kv_cache_(?:dtype|free_gpu_memory_fraction)|(?:block|page)_size|enable_(?:prefix_caching|chunked_prefill|torch_compile|hierarchical_cache|mixed_chunk)|enforce_eager|async_scheduling|disable_(?:radix_cache|cuda_graph|overlap_schedule)|schedul(?:e|ing)_policy|speculative_(?:algorithm|num_steps|num_draft_tokens)|num_speculative_tokens|cpu_offload_gb|kv_offloading_size|context_length)$/;
/** SGLang logs these as it has worked them out, which may change with its version, so they count only as flags. */
const CHOSEN_SETTING = /^(?:mem_fraction_static|chunked_prefill_size|attention_backend|cuda_graph_max_bs)$/;

const SIZES = {
  tp: ["tensor_parallel_size", "tp_size", "tp"],
  pp: ["pipeline_parallel_size", "pp_size", "pp"],
  dp: ["data_parallel_size", "dp_size", "dp"],
  ep: ["expert_parallel_size", "moe_expert_parallel_size", "ep_size", "ep"],
};

const COMMANDS: [RegExp, string][] = [
  [/\bvllm serve |\bvllm\.entrypoints\.openai\.api_server /, "vllm"],
  [/\bsglang\.launch_server |\bsglang serve /, "sglang"],
  [/\btrtllm-serve (?:serve )?(?!disaggregated)/, "trtllm"],
];
const LOGGED: [RegExp, string][] = [
  [/\bnon-default args: \{/, "vllm"],
  [/api_server\.py:\d+\] args: Namespace\(/, "vllm"],
  [/\bserver_args=(?:ServerArgs\(|\{)/, "sglang"],
];
/** What stands before a command that was run, and is not advice or a message about one. */
const RUN_AS_COMMAND =
  /^(?:\++|\$|.*\b(?:command|running|launching|executing)\b.*:)?\s*(?:\w+=\S*\s+)*(?:(?:exec|nohup|setsid|uv run) )*(?:\S*python[\d.]* (?:-u )?-m |\S*\/)?$/i;
const LONGEST = 1 << 16;

function flagsIn(command: string): Arguments {
  const tokens = [...command.matchAll(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g)].map(([token]) => token.replace(/['"]/g, ""));
  const end = tokens.findIndex((token) => /^(?:\d?>|[|&;])/.test(token));
  const own = tokens.slice(0, end < 0 ? undefined : end);
  const flags: Arguments = new Map(own[0]?.startsWith("-") === false ? [["model", own[0]]] : []);
  for (const [at, token] of own.entries()) {
    const [, negated, name, attached] = /^--?(no-)?([a-z][\w-]*)(?:=(.*))?$/.exec(token) ?? [];
    const next = /^(?!--?[a-z])/.test(own[at + 1] ?? "--none") ? own[at + 1] : undefined;
    if (name) flags.set(name.replaceAll("-", "_"), negated ? "false" : (attached ?? next ?? "true"));
  }
  return flags;
}

/** The top level of a Python dict or dataclass, as it prints. */
function printedArguments(text: string): Arguments {
  const found: Arguments = new Map();
  let depth = 0;
  for (const [piece, key, name, value] of text.matchAll(
    /(?:'(\w+)': |(\w+)=)('[^']*'|-?[\d.]+(?=[,)}])|True|False)|'[^']*'|[[\](){}]/g,
  )) {
    if (value && depth === 0)
      found.set(
        key ?? name ?? "",
        value.replace(/^'|'$/g, "").replace(/^(?:True|False)$/, (word) => word.toLowerCase()),
      );
    else if (piece.length === 1) depth += "[({".includes(piece) ? 1 : -1;
  }
  return found;
}

/** `whole` is for a server's own account, in which a size that is left out is 1. A config file may add to a command. */
function layoutOf(framework: string, args: Arguments, whole: boolean): Pick<Fields, "topology" | "gpus"> {
  const isWorker = !["null", undefined].includes(args.get("disaggregation_mode")) || args.has("server_role");
  const size = (name: keyof typeof SIZES): number | undefined =>
    SIZES[name].map((key) => Number(args.get(key))).find((value) => value > 0);
  const [tp = whole ? 1 : undefined, pp = 1, dp = 1] = [size("tp"), size("pp"), size("dp")];
  if (isWorker || tp === undefined) return {};
  const ep = args.get("enable_expert_parallel") === "true" ? tp * dp : size("ep");
  // With attention in data parallel, SGLang's replicas share the same GPUs.
  const attentionDp = args.get("enable_dp_attention") === "true";
  if (attentionDp || dp === 1 || framework === "trtllm") return { topology: topologyOf({ tp, pp, ep, attentionDp }) };
  return { topology: topologyOfSizes({ tp, pp, dp, ep }), gpus: tp * pp * dp };
}

function fieldsOf(framework: string, args: Arguments, logged: boolean, isWorker: boolean): Fields {
  // A script that was printed and not run still has its variables.
  for (const [name, value] of args) if (value.includes("$")) args.delete(name);
  const isDefault = (value: string): boolean => logged && framework === "sglang" && /^(?:false|auto|0)$/.test(value);
  const settings = [...args].filter(
    ([name, value]) => (SETTING.test(name) || (!logged && CHOSEN_SETTING.test(name))) && !isDefault(value),
  );
  const profile: SettingsMap = Object.fromEntries(
    settings.map(([name, value]) => [
      name,
      /^(?:true|false|-?\d+(?:\.\d+)?)$/.test(value) && !/^-?0\d/.test(value) ? JSON.parse(value) : value,
    ]),
  );
  return plausibleFields({
    framework,
    model: args.get("model_path") ?? args.get("model_tag") ?? args.get("model"),
    precision: /(?:nv|mx)?fp[48]|int[48]/.exec(args.get("quantization") ?? "")?.[0],
    ...(isWorker ? {} : layoutOf(framework, args, logged)),
    profile: settings.length > 0 ? profile : undefined,
  });
}

export function serverLaunch(): Scanner {
  const found = { logged: [] as Fields[], commands: [] as Fields[] };
  let continued: { framework: string; text: string } | null = null;
  const isWorker = (text: string): boolean => /kv_(?:producer|consumer)|NixlConnector|Mooncake\w*Connector/.test(text);

  function readCommand(framework: string, text: string): void {
    continued = text.endsWith("\\") && text.length < LONGEST ? { framework, text: text.slice(0, -1) } : null;
    if (!continued) found.commands.push(fieldsOf(framework, flagsIn(text), false, isWorker(text)));
  }

  function line({ text: excerpt, whole, opens }: Line): void {
    if ((whole && !opens) || found.logged.length + found.commands.length > 100) return;
    const text = (whole ?? excerpt).slice(0, LONGEST).trimEnd();
    if (continued) return readCommand(continued.framework, `${continued.text} ${text}`);
    for (const [pattern, framework] of [...LOGGED, ...COMMANDS]) {
      const match = pattern.exec(text);
      if (!match) continue;
      const rest = text.slice(match.index + match[0].length);
      if (LOGGED.some(([own]) => own === pattern))
        found.logged.push(fieldsOf(framework, printedArguments(rest), true, isWorker(rest)));
      else if (match.index < 1000 && RUN_AS_COMMAND.test(withoutPrefix(text.slice(0, match.index))))
        readCommand(framework, rest);
      return;
    }
  }

  return {
    triggers: [
      "non-default args: ",
      "args: Namespace(",
      "server_args=",
      "vllm serve ",
      ".api_server ",
      "sglang.launch_server",
      "sglang serve ",
      "trtllm-serve ",
    ],
    busy: () => continued !== null,
    line,
    finish() {
      const launches = found.logged.length > 0 ? found.logged : found.commands;
      return launches.length > 0
        ? { launch: { fields: agreedFields(launches), logged: found.logged.length > 0 } }
        : null;
    },
  };
}
