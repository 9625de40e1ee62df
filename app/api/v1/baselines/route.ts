import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { baselineRowSchema, baselineSchema, newBaselineSchema } from "@/lib/domain/release/baselines";
import { route } from "@/lib/http/route";
import { createBaseline, listBaselines } from "@/lib/services/release/baselines";

export const GET = route(
  {
    summary: "List baselines, the current one first",
    role: "read",
    query: pageQuery,
    response: listOf(baselineRowSchema),
  },
  async ({ query }) => pageOf(await listBaselines(), query),
);

export const POST = route(
  {
    summary: "Freeze runs as a baseline",
    role: "review",
    body: newBaselineSchema,
    response: baselineSchema,
    status: 201,
  },
  ({ body, user }) => createBaseline(body, user),
);
