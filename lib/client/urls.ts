/** The addresses of the API. It uses no hook, so the server can name them too. */
import type { Last, Param, QueryOf, RouteWith, Target } from "./routes";

export type Params = Record<string, Param>;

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

export interface Parts {
  path?: Partial<Record<string, string>>;
  query?: object;
}

export function urlOf(route: string, { path = {}, query = {} }: Parts = {}): string {
  const { where, limits, ...named }: { where?: Params; limits?: Params } = query;
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ""));
  return withParams(`/api/v1${filled}`, { ...where, ...limits, ...named });
}

/** For a link to a download. */
export function apiUrl<R extends RouteWith<"GET">, Query extends QueryOf<R>>(
  route: R,
  ...[parts]: Last<Target<R, "GET", Query>>
): string {
  return urlOf(route, parts);
}
