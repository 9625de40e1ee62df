import { baselineRowSchema, baselineSchema, newBaselineSchema } from "@/lib/domain/baselines";
import { pageOf } from "@/lib/domain/paging";
import { listOf, pageQuery } from "@/lib/domain/queries";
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
