import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { AnswerOf, BodyOf, Content, Last, Method, QueryOf, RouteWith, Target } from "./routes";
import { urlOf } from "./urls";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    /** The whole answer, where it may have more members than a problem's own. */
    readonly body?: object,
  ) {
    super(detail);
  }
}

export const UNREACHABLE = "The server cannot be reached. Check that it is running.";

/** The window's event for a request that was refused because nobody is signed in. */
export const SIGNED_OUT = "stressboard-signed-out";

/** The server's own words for a 401 are for scripts. */
export function refusal(status: number, detail: string, body?: object): ApiError {
  if (status !== 401) return new ApiError(status, detail, body);
  dispatchEvent(new Event(SIGNED_OUT));
  return new ApiError(status, "You were signed out, so this did not go through. Sign in, and try again.");
}

/** A string is sent as plain text, and anything else as JSON. */
async function request<Answer>(
  method: Method,
  url: string,
  { body, signal }: { body?: unknown; signal?: AbortSignal } = {},
): Promise<Answer> {
  const isText = typeof body === "string";
  const content =
    body === undefined
      ? {}
      : {
          body: isText ? body : JSON.stringify(body),
          headers: { "content-type": isText ? "text/plain" : "application/json" },
        };
  const response = await fetch(url, { method, signal, ...content }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  const detail = answer?.detail ?? `The server answered ${response.status}.`;
  throw url === urlOf("/session") ? new ApiError(response.status, detail) : refusal(response.status, detail);
}

/** `send("PUT", "/runs/{id}/exclusion", { path: { id }, body: { reason } })` */
export function send<M extends Method, R extends RouteWith<M>, Query extends QueryOf<R, M>, Body extends BodyOf<R, M>>(
  method: M,
  route: R,
  ...[options]: Last<Target<R, M, Query> & Content<R, M, Body> & { signal?: AbortSignal }>
): Promise<AnswerOf<R, M>> {
  return request(method, urlOf(route, options), options);
}

/** `useApi("/cases/{id}/history", { path: { id }, query: { metric } })`. While the query changes, the last answer stays. */
export function useApi<R extends RouteWith<"GET">, Query extends QueryOf<R>>(
  route: R,
  ...[options]: Last<Target<R, "GET", Query> & { enabled?: boolean; everyMs?: number | false }>
): UseQueryResult<AnswerOf<R>> {
  const [resource, url] = [urlOf(route, { path: options?.path }), urlOf(route, options)];
  return useQuery({
    queryKey: [resource, url],
    queryFn: ({ signal }) => request<AnswerOf<R>>("GET", url, { signal }),
    placeholderData: (previous, query) => (query?.queryKey[0] === resource ? previous : undefined),
    enabled: options?.enabled,
    refetchInterval: options?.everyMs,
  });
}

/** Almost any write can change what another page shows, so all is fetched again after one. */
export function useWrite<Input, Result>(
  write: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: write,
    onSuccess: () => client.invalidateQueries(),
    // The role may have been lowered.
    onError: () => void client.invalidateQueries({ queryKey: [urlOf("/session")] }),
  });
}
