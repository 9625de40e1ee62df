import { pageOf } from "@/lib/domain/api/paging";
import { listOf, pageQuery } from "@/lib/domain/api/queries";
import { planRowSchema } from "@/lib/domain/release/plans";
import { route } from "@/lib/http/route";
import { listPlans } from "@/lib/services/release/plans";

export const GET = route(
  { summary: "List plans", role: "read", query: pageQuery, response: listOf(planRowSchema) },
  async ({ query }) => pageOf(await listPlans(), query),
);
