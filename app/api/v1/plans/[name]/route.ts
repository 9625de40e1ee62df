import { planQuerySchema, planSchema, revisionQuerySchema } from "@/lib/domain/release/plans";
import { readText } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { getPlan, savePlan } from "@/lib/services/release/plans";

export const GET = route(
  { summary: "A plan, and which tests left it", role: "read", query: revisionQuerySchema, response: planSchema },
  ({ param, query }) => getPlan(param("name"), query.revision),
);

export const PUT = route(
  {
    summary: "Save a .txt or .yml test list as a plan",
    role: "review",
    query: planQuerySchema,
    accepts: "text",
    response: planSchema,
  },
  async ({ param, query, request, user }) => savePlan(param("name"), await readText(request), query, user),
);
