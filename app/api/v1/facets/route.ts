import { facetsSchema, queryFlag, runFilterSchema } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { listFacets } from "@/lib/services/runs";

export const GET = route(
  {
    summary: "The values that each filter has data for",
    role: "read",
    query: runFilterSchema.extend({ scored: queryFlag.optional() }),
    response: facetsSchema,
  },
  ({ query }) => listFacets(query),
);
