import { pageOf } from "@/lib/domain/paging";
import { planRowSchema } from "@/lib/domain/plans";
import { listOf, pageQuery } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listPlans } from "@/lib/services/release/plans";

export const GET = route(
  { summary: "List plans", role: "read", query: pageQuery, response: listOf(planRowSchema) },
  async ({ query }) => pageOf(await listPlans(), query),
);
