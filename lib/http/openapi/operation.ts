import { z } from "zod";
import type { Answer, Content, JsonSchema, Operation, Parameter } from "@/lib/domain/api/openapi";
import { limitShape, scalarShape } from "@/lib/domain/runs/fields";
import { PROBLEM_TYPE } from "@/lib/http/problem-body";
import type { RouteSpec } from "@/lib/http/route";
import { capitalised } from "@/lib/util/text";
import type { SchemaBook } from "./schemas";

const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string().describe("Names the file, line or field, and what to do"),
  })
  .meta({ id: "Problem" });

const FILE: JsonSchema = { type: "string", format: "binary" };
const UPLOAD =
  "Files as multipart parts, or one as the raw body. Each may be plain, tar or zip, and compressed with gzip, zstd or xz, and its format is told from its content. Fields may also be query parameters, or be in a run.json. profile.KEY, env.KEY and label.KEY are fields too. So are max.METRIC and min.METRIC, which fail a run whose metric is past them: max.ttft.p99=2000.";

/** A blank parameter counts as not given: an optional one may be blank, and a required one may not. */
function asQuery(schema: JsonSchema, required: boolean): JsonSchema {
  if (schema.type !== "string") return schema;
  if (required) return { pattern: "\\S", ...schema };
  return { ...schema, minLength: undefined, pattern: schema.pattern && `^\\s*$|${schema.pattern}` };
}

function parametersOf(path: string, { query, accepts }: RouteSpec, book: SchemaBook): Parameter[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(
    ([, name = ""]): Parameter => ({ name, in: "path", required: true, schema: { type: "string", minLength: 1 } }),
  );
  const filename = z.object({ filename: z.string().optional().describe("The name of a file sent as the raw body") });
  const source = query ?? (accepts === "upload" ? filename : null);
  const { properties = {}, required = [] } = source ? book.convert(source) : {};
  const inQuery = Object.entries(properties).map(
    ([name, { description, ...schema }]): Parameter => ({
      name,
      in: "query",
      required: required.includes(name),
      description,
      schema: asQuery(schema, required.includes(name)),
    }),
  );
  return [...inPath, ...inQuery];
}

function requestBodyOf({ body, accepts }: RouteSpec, book: SchemaBook): Operation["requestBody"] {
  if (body)
    return { required: !body.safeParse({}).success, content: { "application/json": { schema: book.convert(body) } } };
  if (accepts === "text") return { required: true, content: { "text/plain": { schema: { type: "string" } } } };
  if (accepts === "backup") return { required: true, content: { "application/gzip": { schema: FILE } } };
  if (accepts !== "upload") return undefined;
  // In a form, a list is one value with commas.
  const fields = Object.entries(book.convert(z.object(scalarShape)).properties ?? {}).map(([name, schema]) => [
    name,
    schema.type === "array" ? { type: "string", description: schema.description } : schema,
  ]);
  const limits = Object.entries(limitShape).map(([side, { description }]) => [
    `^${side}\\..+`,
    { type: "number", description },
  ]);
  const form = {
    type: "object",
    properties: { file: { type: "array", items: FILE }, ...Object.fromEntries(fields) },
    patternProperties: Object.fromEntries(limits),
  };
  return {
    required: true,
    description: UPLOAD,
    content: { "multipart/form-data": { schema: form }, "application/octet-stream": { schema: FILE } },
  };
}

function successesOf(
  { response, produces = [], status, alsoAnswers = {} }: RouteSpec,
  book: SchemaBook,
): Record<string, Answer> {
  const content: Content = {
    ...(response && { "application/json": { schema: book.convert(response) } }),
    ...Object.fromEntries(
      produces.map((type) => [type, { schema: /^text|xml$/.test(type) ? { type: "string" } : FILE }]),
    ),
  };
  if (status === 303) return { 303: { description: "The browser is sent on" } };
  if (Object.keys(content).length === 0) return { 204: { description: "Done" } };
  const descriptions = { [status ?? 200]: status === 201 ? "Stored" : "The answer", ...alsoAnswers };
  return Object.fromEntries(
    Object.entries(descriptions).map(([code, description]) => [code, { description, content }]),
  );
}

function refusalsOf(
  method: string,
  path: string,
  spec: RouteSpec,
  hasParameters: boolean,
  book: SchemaBook,
): Record<string, Answer> {
  const hasBody = Boolean(spec.body || spec.accepts);
  const refusals = {
    400: hasBody && "The body did not arrive whole",
    401: (spec.role !== "open" || hasBody) && "There is no valid token",
    403: "The token's role is too weak, or the request came under another host name or from another site",
    404: (hasParameters || hasBody) && "What it names does not exist",
    409: method !== "get" && "It conflicts with what is stored",
    410: /artifacts|log-pattern-previews/.test(path) && "Retention dropped the file",
    413: hasBody && "It is past a stated limit",
    422: (hasParameters || hasBody) && "A value is wrong",
    429: (spec.role !== "open" || /session/.test(path)) && "There have been too many failed sign-ins",
    503: "The server is busy or its database is away; a retry is safe",
    507: method !== "get" && "The server's disk is full",
  };
  const content = { [PROBLEM_TYPE]: { schema: book.convert(problemSchema) } };
  return Object.fromEntries(
    Object.entries(refusals).flatMap(([code, description]) => (description ? [[code, { description, content }]] : [])),
  );
}

function accessOf({ role }: RouteSpec): Pick<Operation, "description" | "security"> {
  if (role === "open") return { description: "Needs no token.", security: [] };
  if (role === "read")
    return { description: "Needs any token, or none where reads are open.", security: [{ token: [] }, {}] };
  return {
    description: `Needs a token with the ${role} role${role === "admin" ? "" : " or above"}.`,
    security: [{ token: [] }],
  };
}

export function operationOf(method: string, path: string, spec: RouteSpec, tag: string, book: SchemaBook): Operation {
  const parameters = parametersOf(path, spec, book);
  return {
    operationId: method + path.replaceAll("{", "by-").split(/\W+/).map(capitalised).join(""),
    summary: spec.summary,
    tags: [tag],
    "x-role": spec.role,
    ...accessOf(spec),
    parameters,
    requestBody: requestBodyOf(spec, book),
    responses: {
      431: { description: "The address and headers are over 16 KiB" },
      ...successesOf(spec, book),
      ...refusalsOf(method, path, spec, parameters.length > 0, book),
    },
  };
}
