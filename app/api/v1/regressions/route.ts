import { triageQuerySchema, triageSchema } from "@/lib/domain/regressions/trends";
import { route } from "@/lib/http/route";
import { triage } from "@/lib/services/regressions/triage";

export const GET = route(
  {
    summary: "Regressions grouped by build, ranked by size against noise",
    role: "read",
    query: triageQuerySchema,
    response: triageSchema,
  },
  ({ query }) => triage(query),
);
