import { changedQuestionsQuerySchema, changedQuestionsSchema } from "@/lib/domain/samples/samples";
import { route } from "@/lib/http/route";
import { changedQuestions } from "@/lib/services/samples/samples";

export const GET = route(
  {
    summary: "List the questions that went from right to wrong, or back, with both outputs",
    role: "read",
    skipsSummaries: () => true,
    query: changedQuestionsQuerySchema,
    response: changedQuestionsSchema,
  },
  ({ query }) => changedQuestions(query),
);
