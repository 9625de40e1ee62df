import { queryFlag } from "@/lib/domain/api/queries";
import { facetsSchema, runFilterSchema } from "@/lib/domain/runs/filters";
import { route } from "@/lib/http/route";
import { listFacets } from "@/lib/services/runs/runs";

export const GET = route(
  {
    summary: "The values that each filter has data for",
    role: "read",
    query: runFilterSchema.extend({ scored: queryFlag.optional() }),
    response: facetsSchema,
  },
  ({ query }) => listFacets(query),
);
