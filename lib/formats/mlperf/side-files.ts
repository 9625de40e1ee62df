import type { LoadDetails } from "@/lib/domain/ingest/evidence";
import { wholeCount } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import type { DocumentFormat } from "@/lib/formats/format";
import { asNumber, asText, hasKeys, numberAt, parseLine, parseObject, textAt, valueAt } from "@/lib/formats/text/json";
import { forEachLine } from "@/lib/formats/text/source";
import { isoTime, wallClock } from "@/lib/formats/text/time";
import { mixedGpus, TOOL } from "./submission";

const MARK = ":::MLLOG ";
const WANTED = /^:::MLLOG \{"key": "(?:loadgen_version|test_datetime|result_query_count|generated_samples_per_query)"/;

/** Not read as a log: it lists LoadGen's own source files and settings, in words that can sound like failures. */
export const mlperfDetail: DocumentFormat = {
  name: "mlperf-detail",
  detect: ({ head }) =>
    /^\s*(?::::MLLOG .*"namespace": "mlperf::logging"|"pid": \d+, "tid": \d+, "ts": \d+ns : )/.test(
      head.slice(0, 2000),
    ),
  async read(source) {
    const logged = new Map<string | undefined, unknown>();
    await forEachLine(source, (text) => {
      const entry = WANTED.test(text) ? parseLine(text.slice(MARK.length)) : undefined;
      if (entry) logged.set(textAt(entry, "key"), valueAt(entry, "value"));
    });
    const [queries, size] = ["result_query_count", "generated_samples_per_query"].map((key) =>
      asNumber(logged.get(key)),
    );
    // LoadGen waits for every sample, and knows nothing of failures.
    const samples = wholeCount.safeParse(queries && size && queries * size).data;
    const version = asText(logged.get("loadgen_version"))?.split(" ")[0];
    const details: LoadDetails = {
      tool: TOOL,
      of: source.path.replace(/detail(?=[^/]*$)/, "summary"),
      fields: plausibleFields({
        startedAt: isoTime(wallClock(asText(logged.get("test_datetime")))),
        env: version ? { loadgen: version } : undefined,
      }),
      counts: samples ? { ok: samples, cancelled: null, errored: null } : null,
    };
    return { loadDetails: [details] };
  },
};

/** `systems/NAME.json` describes what is under `results/NAME`. */
export const mlperfSystem: DocumentFormat = {
  name: "mlperf-system",
  detect: ({ head }) => hasKeys(head, "accelerator_model_name", "accelerators_per_node", "submitter|system_name"),
  async read(source) {
    const of = source.path.replace(/(?<=^|\/)systems\/([^/]+)\.json$/, "results/$1");
    if (of === source.path) return {};
    const system = parseObject(await source.text());
    const gpus = (numberAt(system, "accelerators_per_node") ?? 0) * (numberAt(system, "number_of_nodes") ?? 1);
    const hardware = textAt(system, gpus > 0 ? "accelerator_model_name" : "host_processor_model_name");
    const framework = textAt(system, "framework");
    const fields = plausibleFields({
      hardware: mixedGpus(hardware ?? "") ?? hardware,
      gpus,
      env: framework ? { framework } : undefined,
    });
    return { loadDetails: [{ tool: TOOL, of, fields }] };
  },
};

/** The answers of an accuracy run, as hexadecimal, and a performance run's empty list. */
export const mlperfAnswers: DocumentFormat = {
  name: "mlperf-answers",
  detect: ({ head, path }) =>
    hasKeys(head.slice(0, 200), "seq_id", "qsl_idx") || /(?:^|\/)mlperf_log_(?:accuracy|trace)\.json$/.test(path),
  read: async () => ({}),
};
