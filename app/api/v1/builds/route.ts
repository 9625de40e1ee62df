import { buildSchema } from "@/lib/domain/baselines";
import { pageOf } from "@/lib/domain/paging";
import { listOf, pageQuery } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listBuilds } from "@/lib/services/release/baselines";

export const GET = route(
  { summary: "List builds, newest first", role: "read", query: pageQuery, response: listOf(buildSchema) },
  async ({ query }) => pageOf(await listBuilds(), query),
);
