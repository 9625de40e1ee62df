import { questionsQuerySchema, questionsSchema } from "@/lib/domain/samples/samples";
import { route } from "@/lib/http/route";
import { runQuestions } from "@/lib/services/samples/samples";

export const GET = route(
  {
    summary: "List a run's wrong answers, with their outputs",
    role: "read",
    skipsSummaries: () => true,
    query: questionsQuerySchema,
    response: questionsSchema,
  },
  ({ param, query }) => runQuestions(param("id"), query),
);
