import { triageFilterSchema, triageItemSchema } from "@/lib/domain/regressions/trends";
import { commentSchema } from "@/lib/domain/triage/notes";
import { route } from "@/lib/http/route";
import { addComment } from "@/lib/services/triage/notes";

export const POST = route(
  {
    summary: "Comment on a regression",
    role: "review",
    query: triageFilterSchema,
    body: commentSchema,
    response: triageItemSchema,
    status: 201,
  },
  ({ param, query, body, user }) => addComment({ id: param("id"), filter: query, user }, body.text),
);
