import { numberAt, textAt } from "@/lib/formats/text/json";
import { type EndedRequest, errorInWords } from "@/lib/formats/text/request-list";

/** The paths of a report's lists of requests. */
export const REQUEST_LISTS = /^benchmarks\.(\d+)\.requests\.(successful|errored|incomplete)$/;

/** The requests that one benchmark lists, which may be only a sample of those that it made. */
export interface ListedRequests {
  ended: EndedRequest[];
  /** When a request that was cut off last got a token. */
  lastToken?: number;
}

/** Keeps the times of a report's requests, and lets their prompts and answers go. */
export class RequestLists {
  private readonly lists = new Map<number, ListedRequests>();

  of(benchmark: number): ListedRequests {
    const listed = this.lists.get(benchmark) ?? { ended: [] };
    this.lists.set(benchmark, listed);
    return listed;
  }

  readonly add = (request: unknown, list: string): void => {
    const [, benchmark, status] = REQUEST_LISTS.exec(list) ?? [];
    const listed = this.of(Number(benchmark));
    const start = numberAt(request, "request_start_time", "start_time");
    const end = numberAt(request, "request_end_time", "end_time");
    if (status === "incomplete") {
      const lastToken = numberAt(request, "info.timings.last_token_iteration", "last_token_time");
      if (lastToken) listed.lastToken = Math.max(lastToken, listed.lastToken ?? 0);
    } else if (start && end && start > 0)
      listed.ended.push({
        start,
        end,
        firstToken: numberAt(request, "info.timings.first_token_iteration", "first_token_time"),
        inputTokens: numberAt(request, "prompt_tokens"),
        outputTokens: numberAt(request, "output_tokens"),
        error: status === "errored" ? errorInWords(textAt(request, "info.error", "error") ?? "") : undefined,
      });
  };
}
