import { listOf } from "@/lib/domain/api/queries";
import { buildQuerySchema, buildSchema } from "@/lib/domain/release/baselines";
import { route } from "@/lib/http/route";
import { listBuilds } from "@/lib/services/release/builds";

export const GET = route(
  { summary: "List builds, newest first", role: "read", query: buildQuerySchema, response: listOf(buildSchema) },
  ({ query }) => listBuilds(query),
);
