import { triageFilterSchema, triageItemSchema } from "@/lib/domain/regressions/trends";
import { assignmentSchema } from "@/lib/domain/triage/notes";
import { route } from "@/lib/http/route";
import { assign } from "@/lib/services/triage/notes";

export const PATCH = route(
  {
    summary: "Give a regression an owner or a bug link, and leave it open",
    role: "review",
    query: triageFilterSchema,
    body: assignmentSchema,
    response: triageItemSchema,
  },
  ({ param, query, body, user }) => assign({ id: param("id"), filter: query, user }, body),
);
