import { auditEventSchema } from "@/lib/domain/access/tokens";
import { listOf, pageQuery, queryText } from "@/lib/domain/api/queries";
import { route } from "@/lib/http/route";
import { auditTrail } from "@/lib/services/overview/board";

export const GET = route(
  {
    summary: "Who changed what, newest first",
    role: "read",
    skipsSummaries: () => true,
    query: pageQuery.extend({ subject: queryText.optional() }),
    response: listOf(auditEventSchema),
  },
  ({ query }) => auditTrail(query),
);
