import { auditEventSchema } from "@/lib/domain/access";
import { listOf, pageQuery, queryText } from "@/lib/domain/queries";
import { route } from "@/lib/http/route";
import { auditTrail } from "@/lib/services/board";

export const GET = route(
  {
    summary: "Who changed what, newest first",
    role: "read",
    query: pageQuery.extend({ subject: queryText.optional() }),
    response: listOf(auditEventSchema),
  },
  ({ query }) => auditTrail(query),
);
