import {
  keepPreviousData,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";

export type Params = Record<string, string | number | boolean | null | undefined>;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super(detail);
  }
}

/** A path with its query. Unknown and blank values are left out. */
export function withParams(path: string, params: Params = {}): string {
  const query = new URLSearchParams(
    Object.entries(params).flatMap(([name, value]) =>
      value === null || value === undefined || value === "" ? [] : [[name, String(value)]],
    ),
  );
  // These four are legal in a query, and a shared link reads better with them as they are.
  return query.size > 0 ? `${path}?${String(query).replace(/%(?:2C|2F|3A|40)/g, decodeURIComponent)}` : path;
}

export function apiUrl(route: string, params?: Params): string {
  return withParams(`/api/v1${route}`, params);
}

export const UNREACHABLE = "The server cannot be reached. Check that it is running.";

/** A string is sent as plain text, and anything else as JSON. */
export async function send<T>(method: string, route: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const isText = typeof body === "string";
  const content =
    body === undefined
      ? {}
      : {
          body: isText ? body : JSON.stringify(body),
          headers: { "content-type": isText ? "text/plain" : "application/json" },
        };
  const response = await fetch(apiUrl(route), { method, signal, ...content }).catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok) throw new ApiError(response.status, answer?.detail ?? `The server answered ${response.status}.`);
  return answer;
}

/** While a filter changes, what was shown stays until the new answer comes. */
export function useApi<T>(route: string, params?: Params, { enabled = true } = {}): UseQueryResult<T> {
  const address = withParams(route, params);
  return useQuery({
    queryKey: [route, address],
    queryFn: ({ signal }) => send<T>("GET", address, undefined, signal),
    placeholderData: (previous, query) => (query?.queryKey[0] === route ? keepPreviousData(previous) : undefined),
    enabled,
  });
}

/** Almost any write can change what another page shows, so all is fetched again after one. */
export function useWrite<Input, Result>(
  write: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  return useMutation({ mutationFn: write, onSuccess: () => client.invalidateQueries() });
}
