import { aiperfAggregate } from "./aiperf/aggregate";
import { aiperfConsole } from "./aiperf/console";
import { aiperfCsv } from "./aiperf/csv";
import { aiperfPhaseLog } from "./aiperf/phase-log";
import { aiperfRecords } from "./aiperf/records";
import { aiperfSideFiles } from "./aiperf/side-files";
import { aiperfSummary, genaiPerfSummary } from "./aiperf/summary";
import { gpuTelemetry } from "./aiperf/telemetry";
import { benchmarkServingConsole } from "./benchmark-serving/console";
import { benchmarkServingJson } from "./benchmark-serving/json";
import { sweepFailure } from "./benchmark-serving/sweep";
import { evalscopeReport } from "./evalscope/report";
import { evalscopeArguments, evalscopePercentiles, evalscopeSamples } from "./evalscope/side-files";
import { evalscopeSummary } from "./evalscope/summary";
import type { DocumentFormat, Scanner } from "./format";
import { genaiBenchMetadata } from "./genai-bench/metadata";
import { genaiBenchResult } from "./genai-bench/result";
import { guidellmCsv } from "./guidellm/csv";
import { guidellmJson, guidellmYaml } from "./guidellm/report";
import { inferencePerfConfig } from "./inference-perf/config";
import { inferencePerfRequests } from "./inference-perf/requests";
import { inferencePerfSideFiles, inferencePerfStage, inferencePerfSummary } from "./inference-perf/stage";
import { inferencePerfValidation } from "./inference-perf/validation";
import { inferencexAggregate } from "./inferencex/aggregate";
import { inspectLog, inspectSideFiles } from "./inspect/log";
import { junit } from "./junit/junit";
import { llmdReport } from "./llm-d/report";
import { llmperfResponses } from "./llmperf/responses";
import { llmperfSummary } from "./llmperf/summary";
import { lmEvalResults } from "./lm-eval/results";
import { lmEvalSamples } from "./lm-eval/samples";
import { lmEvalTable } from "./lm-eval/table";
import { history, manifestJson, manifestYaml } from "./manifest/manifest";
import { mlperfAccuracy } from "./mlperf/accuracy";
import { mlperfAnswers, mlperfDetail, mlperfSystem } from "./mlperf/side-files";
import { mlperfConsole, mlperfSummary } from "./mlperf/summary";
import { serverLaunch } from "./server-log/launch";
import { serverMetricsFormats, unreadServerMetrics } from "./server-metrics/formats";
import { trtllmBenchJson } from "./trtllm/bench-report";
import { trtllmBenchText } from "./trtllm/bench-text";
import { harnessOutput } from "./trtllm/harness-output";
import { perfCsv } from "./trtllm/perf-csv";
import { servingConfig } from "./trtllm/serving-config";
import { trialResult } from "./trtllm/trial-result";
import { vllmOfflineConsole } from "./vllm-offline/console";
import { vllmOfflineFormats } from "./vllm-offline/json";

/** Tried in order, and the first that reads a file has it. Look-alikes come before what they resemble. */
export const DOCUMENT_FORMATS: DocumentFormat[] = [
  guidellmJson,
  guidellmYaml,
  guidellmCsv,
  llmdReport,
  inferencePerfSideFiles,
  inferencePerfStage,
  inferencePerfSummary,
  inferencePerfRequests,
  inferencePerfValidation,
  inferencePerfConfig,
  llmperfSummary,
  llmperfResponses,
  genaiBenchResult,
  genaiBenchMetadata,
  inspectSideFiles,
  inspectLog,
  evalscopeSamples,
  ...aiperfSideFiles,
  aiperfAggregate,
  ...serverMetricsFormats,
  lmEvalSamples,
  history,
  gpuTelemetry,
  inferencexAggregate,
  evalscopeSummary,
  evalscopePercentiles,
  evalscopeArguments,
  evalscopeReport,
  aiperfRecords,
  aiperfSummary,
  genaiPerfSummary,
  lmEvalResults,
  trtllmBenchJson,
  mlperfSummary,
  mlperfDetail,
  mlperfSystem,
  mlperfAnswers,
  mlperfAccuracy,
  ...vllmOfflineFormats,
  sweepFailure,
  benchmarkServingJson,
  trialResult,
  manifestJson,
  junit,
  perfCsv,
  aiperfCsv,
  manifestYaml,
  servingConfig,
  unreadServerMetrics,
];

/** All of these read any other text, since one log can hold several of them. */
export const SCANNERS: ((path: string) => Scanner)[] = [
  aiperfConsole,
  aiperfPhaseLog,
  benchmarkServingConsole,
  trtllmBenchText,
  vllmOfflineConsole,
  mlperfConsole,
  lmEvalTable,
  harnessOutput,
  serverLaunch,
];
