import { acceptSchema, triageFilterSchema, triageItemSchema } from "@/lib/domain/regressions/trends";
import { route } from "@/lib/http/route";
import { acceptRegression, reopenRegression } from "@/lib/services/regressions/triage";

export const PUT = route(
  {
    summary: "Accept a regression as the new level",
    role: "review",
    query: triageFilterSchema,
    body: acceptSchema,
    response: triageItemSchema,
  },
  ({ param, query, body, user }) => acceptRegression(param("id"), query, body, user),
);

export const DELETE = route(
  { summary: "Reopen an accepted regression", role: "review", query: triageFilterSchema },
  ({ param, query, user }) => reopenRegression(param("id"), query, user),
);
