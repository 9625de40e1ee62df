import { triageFilterSchema, triageItemSchema } from "@/lib/domain/regressions/trends";
import { dismissalSchema } from "@/lib/domain/triage/notes";
import { route } from "@/lib/http/route";
import { dismiss, undoDismissal } from "@/lib/services/triage/notes";

export const PUT = route(
  {
    summary: "Dismiss a regression as noise, until it grows, repeats or lasts",
    role: "review",
    query: triageFilterSchema,
    body: dismissalSchema,
    response: triageItemSchema,
  },
  ({ param, query, body, user }) => dismiss({ id: param("id"), filter: query, user }, body.reason ?? null),
);

export const DELETE = route(
  { summary: "Reopen a dismissed regression", role: "review", query: triageFilterSchema },
  ({ param, query, user }) => undoDismissal({ id: param("id"), filter: query, user }),
);
