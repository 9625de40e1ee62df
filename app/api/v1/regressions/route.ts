import { triageQuerySchema, triageSchema } from "@/lib/domain/trends";
import { route } from "@/lib/http/route";
import { triage } from "@/lib/services/history/triage";

export const GET = route(
  {
    summary: "Regressions grouped by build, ranked by size against noise",
    role: "read",
    query: triageQuerySchema,
    response: triageSchema,
  },
  ({ query }) => triage(query),
);
