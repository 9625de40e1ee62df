import { partition } from "es-toolkit";
import { z } from "zod";
import type { Role } from "@/lib/domain/access/roles";
import type { User } from "@/lib/domain/access/tokens";
import { limitNamed } from "@/lib/domain/explore/limits";
import { dimensionOf } from "@/lib/domain/runs/dimensions";
import { isRangeOfOwnFilter } from "@/lib/domain/runs/filters";
import { parseOrRefuse } from "@/lib/domain/runs/read-fields";
import { canonicalModel } from "@/lib/services/settings/settings";
import { refreshSummaries } from "@/lib/services/summaries/summarise";
import { isRecord, storable } from "@/lib/util/text";
import { authorise } from "./auth";
import { readJson } from "./body";
import { errorResponse } from "./errors";
import { JsonAnswer } from "./json-answer";
import { checkHost, originOf } from "./origin";
import { requestIdFrom } from "./request-id";

type Accepted = "upload" | "text" | "backup" | undefined;

export interface RouteSpec<Query = unknown, Body = unknown, Result = unknown, Sent = unknown, Accepts = Accepted> {
  summary: string;
  /** `open` needs no token at all. `read` needs none where reads are open. */
  role: Role | "open";
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body, Sent>;
  /** For a body that the handler reads itself: results, plain text or a backup. */
  accepts?: Accepts;
  /** Absent where the answer is empty or not JSON. */
  response?: z.ZodType<Result>;
  /** Media types of answers that are not JSON. */
  produces?: string[];
  status?: number;
  /** Set where the answer rests on no summary, so that it need not wait for them after a large import. */
  skipsSummaries?(query: NoInfer<Query>): boolean;
  /** Other statuses that carry the same answer, and what each means. */
  alsoAnswers?: Record<number, string>;
}

export interface RouteInput<Query, Body> {
  query: Query;
  body: Body;
  /** The value of one of the path's parameters. */
  param(name: string): string;
  user: User;
  request: Request;
  origin: string;
}

export type RouteHandler<Types = unknown> = ((
  request: Request,
  context: { params: Promise<unknown> },
) => Promise<Response>) & {
  spec: RouteSpec;
  /** Never set: it carries what the client in lib/client is typed from. */
  types?: Types;
};

/** A route's file: a handler for each of its methods. */
export type RouteModule = Partial<Record<string, RouteHandler>>;

/** By paths under /api/v1, as in `/runs/{id}`. */
export type RouteTable = Record<string, () => Promise<RouteModule>>;

/** A blank parameter is not given, since a cleared filter and an unset variable both send one. */
function queryOf(request: Request): Record<string, string> {
  return Object.fromEntries(
    [...new URL(request.url).searchParams]
      .map(([name, value]) => [name, storable(value).trim()])
      .filter(([, value]) => value),
  );
}

const GATHERED = { where: dimensionOf, limits: limitNamed };

/** Of the parameters that are not a schema's own, its `where` gets those that name a dimension, and its `limits` the limits. */
function withGathered(given: Record<string, string>, schema: z.ZodType): object {
  if (!(schema instanceof z.ZodObject)) return given;
  const [own, others] = partition(
    Object.entries(given),
    ([key, value]) => Object.hasOwn(schema.shape, key) && !("where" in schema.shape && isRangeOfOwnFilter(key, value)),
  );
  const gathered = Object.entries(GATHERED)
    .filter(([name]) => name in schema.shape)
    .map(([name, takes]) => [name, Object.fromEntries(others.filter(([key]) => takes(key)))]);
  return Object.fromEntries([...own, ...gathered]);
}

/** Runs are stored under a model's own name, so a filter by one of its aliases asks for that. */
async function withModelResolved<Query>(query: Query): Promise<Query> {
  return isRecord(query) && typeof query.model === "string"
    ? { ...query, model: await canonicalModel(query.model) }
    : query;
}

/** Gives a route its host check, permission, validation and errors. */
export function route<
  Query = undefined,
  Body = undefined,
  Result = void,
  Sent = undefined,
  Accepts extends Accepted = undefined,
>(
  spec: RouteSpec<Query, Body, Result, Sent, Accepts>,
  handle: (input: RouteInput<Query, Body>) => Promise<NoInfer<Result> | Response>,
): RouteHandler<{ query: Query; body: Sent; answer: Result; accepts: Accepts }> {
  async function respond(request: Request, params: Promise<unknown>): Promise<Response> {
    checkHost(request.headers.get("host"));
    const user = await authorise(request, spec.role);
    const query = (spec.query &&
      (await withModelResolved(parseOrRefuse(spec.query, withGathered(queryOf(request), spec.query))))) as Query;
    const body = (spec.body && parseOrRefuse(spec.body, await readJson(request))) as Body;
    // Posts, settings and upkeep read no summary.
    if ((spec.role === "read" || spec.role === "review") && !spec.skipsSummaries?.(query)) await refreshSummaries();
    const values = Object(await params);
    const result = await handle({
      query,
      body,
      param: (name) => storable(String(values[name])).slice(0, 600),
      user,
      request,
      origin: originOf(request),
    });
    if (result instanceof Response) return result;
    return spec.response
      ? new JsonAnswer(JSON.stringify(result), spec.status ?? 200)
      : new Response(null, { status: 204 });
  }

  const handler = async (request: Request, { params }: { params: Promise<unknown> }): Promise<Response> => {
    const requestId = requestIdFrom(request.headers.get("x-request-id"));
    const response = await respond(request, params).catch((error: unknown) => errorResponse(error, requestId));
    response.headers.set("x-request-id", requestId);
    if (!response.headers.has("cache-control")) response.headers.set("cache-control", "no-store");
    return response;
  };
  return Object.assign(handler, { spec });
}
