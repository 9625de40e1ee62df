import type { LogReport } from "@/lib/domain/ingest/evidence";
import { baseName, folderOf } from "@/lib/util/paths";

const SERVER_MARK =
  /\[TRT-LLM\]|\[TensorRT-LLM\]|\((?:APIServer|EngineCore|Worker|VllmWorker)[\w =]*pid=\d+\)|INFO: {4,}(?:Started server|Application startup|Uvicorn running|\S+ - ")|(?:INFO|WARNING|ERROR) \d\d-\d\d [\d:]{8} \[?(?:api_server|core|loggers|launcher|multiproc_executor|gpu_\w+|async_llm\w*|llm_engine|metrics)\.py|server_args=(?:ServerArgs|\{)|"name": ?"vllm\.|\bsrv +(?:load_model|update_slots): |\] (?:Decode|Prefill) batch|fired up and ready|\d\d:\d\d (?:[A-Z]{2}\d+ ?)+\] |Z +(?:INFO|WARN|ERROR) dynamo|"target":"dynamo_/;
const PYTEST_MARK = /= test session starts =|^-+ Captured (?:stdout|stderr|log|Out|Err|Log)|\.py::test\w+/m;
const CLIENT_MARK =
  /Starting AIPerf System|NVIDIA (?:AIPerf|GenAI-Perf) \||\((?:system_controller|cli_runner|records_manager)\.py:\d+\)|- aiperf\.|lm[-_]eval| - evalscope - |Serving Benchmark Result|Starting main benchmark run|Traffic request rate: |[ -]inference_perf\.\w|\bguidellm[./]\w|Backend backend validated|^Benchmarks Metadata:|Creating backend\.\.\.|Results for token benchmark|\bgenai_bench[./]\w/m;
const LOG_NAME =
  /\.(?:log|out|err)(?:\.\d+)?$|(?:^|[._-])(?:log|stdout|stderr)(?:[._-].*)?\.txt$|^(?:stdout|stderr|consoleText)$/i;
const SERVER_NAME = /server|serve\b|worker|engine|trtllm|vllm|sglang|dynamo/i;

const ROLES: [NonNullable<LogReport["role"]>, RegExp][] = [
  ["context", /(?:^|[._-])((?:ctx|context|prefill)(?:[_-]?(?:server|worker))?[_-]?\d*)(?:[._-]|$)/i],
  ["generation", /(?:^|[._-])((?:gen|generation|decode)(?:[_-]?(?:server|worker))?[_-]?\d*)(?:[._-]|$)/i],
  ["proxy", /(?:^|[._-])(disagg(?:regated)?[_-]?server|orch(?:estrator)?|proxy|frontend|router)(?:[._-]|$)/i],
];

/** `worker_gen_0.log` and `gen1/server.log` are generation workers. */
export function roleOf(path: string): Pick<LogReport, "role" | "worker"> {
  const folder = baseName(folderOf(path));
  // A folder names a role only by itself: `ctx1_gen4` is a topology.
  for (const name of [baseName(path), /^[a-z]+(?:[_-]?(?:server|worker))?[_-]?\d*$/i.test(folder) ? folder : ""]) {
    const named = ROLES.flatMap(([role, pattern]) => {
      const worker = pattern.exec(name)?.[1]?.replace(/[_-]$/, "").toLowerCase();
      return worker ? [{ role, worker: role === "proxy" ? "proxy" : worker }] : [];
    });
    if (named.length === 1 && named[0]) return named[0];
  }
  return { role: null, worker: null };
}

export function isLogName(path: string): boolean {
  return LOG_NAME.test(baseName(path));
}

export function sourceByName(path: string): LogReport["source"] | null {
  if (!isLogName(path)) return null;
  const name = baseName(path);
  if (/aiperf|lm[-_]?eval|client/i.test(name) && !SERVER_NAME.test(name)) return "client";
  return roleOf(path).role || SERVER_NAME.test(name)
    ? "server"
    : /pytest|^std(?:out|err)/i.test(name)
      ? "captured"
      : "other";
}

/** Works out whose log this is, and which version wrote it, from the first megabytes. */
export class LogIdentity {
  private readonly seen = { server: false, pytest: false, client: false };
  private searched = 0;
  version: LogReport["version"] = null;

  see(text: string): void {
    if (this.searched > 8 << 20) return;
    // Dynamo prints its version before the engine's, and the engine's is the one wanted.
    const known = VERSIONS.findIndex(([server]) => server === this.version?.server);
    const sought = known < 0 ? VERSIONS : VERSIONS.slice(0, this.searched < 1 << 20 ? known : 0);
    this.searched += text.length;
    this.seen.server ||= SERVER_MARK.test(text);
    this.seen.pytest ||= PYTEST_MARK.test(text);
    this.seen.client ||= !this.seen.server && CLIENT_MARK.test(text);
    for (const [server, pattern] of sought.toReversed()) {
      const version = pattern.exec(text)?.[1];
      if (version) this.version = { server, version: Buffer.from(version).toString() };
    }
  }

  source(path: string): LogReport["source"] | null {
    if (this.seen.pytest) return "captured";
    const named = sourceByName(path);
    // A client imports the server's library, and so prints its version line too.
    if (this.seen.client && !this.seen.server) return "client";
    return this.seen.server && named !== "client" ? "server" : named;
  }
}

const VERSIONS: [string, RegExp][] = [
  ["tensorrt_llm", /TensorRT.LLM version: (\d[\w.+-]{0,60})/],
  ["vllm", /(?:vLLM API server version|LLM engine \(v|█ +version) ?(\d[\w.+-]{0,60})/],
  ["sglang", /[Ss][Gg][Ll]ang version:? v?(\d[\w.+-]{0,60})/],
  ["dynamo", /[Dd]ynamo version:? v?(\d[\w.+-]{0,60})/],
];
