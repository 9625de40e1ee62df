import { errorGroup } from "@/lib/formats/aiperf/failures";
import type { DocumentFormat } from "@/lib/formats/format";
import { hasKeys, numberAt, textAt, valueAt } from "@/lib/formats/text/json";
import { readLargeJson } from "@/lib/formats/text/large-json";
import { type EndedRequest, recordsOf } from "@/lib/formats/text/request-list";
import { folderOf } from "@/lib/util/paths";
import { NO_STAGES } from "./stage";

/** What it measured of an answer has moved twice. */
const inInfo = (name: string): string[] =>
  ["info.response_metrics", "info.response_info", "info"].map((place) => `${place}.${name}`);

/** The requests of all stages, on a clock with no date. Nothing in a request says which stage it is of. */
export const inferencePerfRequests: DocumentFormat = {
  name: "inference-perf-requests",
  detect: ({ head }) =>
    /^\s*\[\s*\{\s*"start_time"\s*:[^{}[]{0,200}"end_time"/.test(head.slice(0, 4096)) &&
    hasKeys(head, "request|info|computed_metrics", "response|info|error"),
  async read(source) {
    const requests: EndedRequest[] = [];
    await readLargeJson(source, /^$/, (request) => {
      const [start, end] = [numberAt(request, "start_time"), numberAt(request, "end_time")];
      if (start === undefined || end === undefined) return;
      const failed = Boolean(valueAt(request, "error"));
      requests.push({
        start,
        end,
        firstToken: numberAt(request, ...inInfo("output_token_times.0")),
        inputTokens: numberAt(request, "info.request_metrics.text.input_tokens", "info.input_tokens"),
        outputTokens: numberAt(request, ...inInfo("output_tokens")),
        error: failed ? errorGroup(undefined, textAt(request, "error.error_type"), "", 1) : undefined,
      });
    });
    const allRecords = recordsOf(requests.sort((a, b) => a.start - b.start));
    return { ...NO_STAGES, loadDetails: [{ tool: "inference-perf", of: folderOf(source.path), allRecords }] };
  },
};
