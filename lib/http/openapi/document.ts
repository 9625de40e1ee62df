import { uniq } from "es-toolkit";
import type { OpenApiDocument, Operation } from "@/lib/domain/api/openapi";
import { messageSchema } from "@/lib/domain/webhooks/webhook";
import type { RouteModule, RouteTable } from "@/lib/http/route";
import { capitalised, compareText } from "@/lib/util/text";
import manifest from "@/package.json" with { type: "json" };
import { operationOf } from "./operation";
import { SchemaBook } from "./schemas";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const DESCRIPTION =
  "Writes carry Authorization: Bearer TOKEN. Errors are RFC 9457 problems. Times are ISO 8601 in UTC. Rates, changes and scores are fractions: 0.05, never 5. An unknown value is null, or absent from a map; never 0. A blank query parameter counts as not given.";

/** By a path's first word, in the order shown. A word that is not here is a group of its own. */
const GROUPS: Record<string, string[]> = {
  Runs: [
    "runs",
    "live-runs",
    "run-rows",
    "run-groups",
    "run-comparison",
    "dimensions",
    "previews",
    "artifacts",
    "facets",
    "search",
    "reparse",
  ],
  Release: [
    "compare",
    "explanation",
    "review",
    "baselines",
    "plans",
    "builds",
    "waivers",
    "waiver-imports",
    "exemptions",
    "sign-offs",
    "experiments",
  ],
  History: ["cases", "trends", "regressions", "grid", "flaky-cases", "silent-cases", "failures"],
  Charts: [
    "board",
    "overview",
    "performance",
    "accuracy",
    "sample-changes",
    "frontier",
    "capacity",
    "studies",
    "explore",
    "saved-views",
  ],
  Settings: ["settings", "webhooks"],
  Access: ["session", "sessions", "people", "tokens", "audit"],
  Server: ["health", "metrics", "backup", "restore", "verify", "prune", "openapi"],
};

const firstWord = (path: string): string => /[\w-]+/.exec(path)?.[0] ?? "";
const rankOf = (path: string): number => Object.values(GROUPS).flat().indexOf(firstWord(path));

function groupOf(path: string): string {
  const word = firstWord(path);
  return Object.keys(GROUPS).find((group) => GROUPS[group]?.includes(word)) ?? capitalised(word);
}

function webhookOperation(book: SchemaBook): Operation {
  const header = (name: string, description: string): Operation["parameters"][number] => ({
    name,
    in: "header",
    required: true,
    description,
    schema: { type: "string" },
  });
  return {
    operationId: "receiveMessage",
    summary: "What a plain JSON webhook receives",
    description: "The body also has the delivery's id, and the time of the event as at.",
    tags: ["Settings"],
    security: [],
    parameters: [
      header("X-Stressboard-Signature", "sha256= and the hexadecimal HMAC-SHA256 of the body, keyed with the secret"),
      header("X-Stressboard-Delivery", "The same in every retry of one message"),
    ],
    requestBody: { required: true, content: { "application/json": { schema: book.convert(messageSchema) } } },
    responses: { "2XX": { description: "Delivered. Any other answer is tried again for about a day." } },
  };
}

export async function openApiDocument(routes: RouteTable): Promise<OpenApiDocument> {
  const book = new SchemaBook();
  const modules: [string, RouteModule][] = [];
  for (const [path, load] of Object.entries(routes)) modules.push([path, await load()]);
  const paths = modules
    .map(([path, module]): [string, Record<string, Operation>] => {
      const operations = METHODS.flatMap((name) => {
        const [method, spec] = [name.toLowerCase(), module[name]?.spec];
        return spec ? [[method, operationOf(method, path, spec, groupOf(path), book)]] : [];
      });
      return [path, Object.fromEntries(operations)];
    })
    .sort(([a], [b]) => rankOf(a) - rankOf(b) || compareText(a, b));
  const used = paths.map(([path]) => groupOf(path));
  return {
    openapi: "3.1.0",
    info: { title: "Stressboard", version: manifest.version, description: DESCRIPTION },
    servers: [{ url: "/api/v1" }],
    tags: uniq([...Object.keys(GROUPS).filter((group) => used.includes(group)), ...used]).map((name) => ({ name })),
    paths: Object.fromEntries(paths),
    webhooks: { message: { post: webhookOperation(book) } },
    components: { schemas: book.named, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
