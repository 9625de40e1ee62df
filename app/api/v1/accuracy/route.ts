import { accuracyQuerySchema, accuracySchema } from "@/lib/domain/accuracy/accuracy";
import { route } from "@/lib/http/route";
import { accuracyView } from "@/lib/services/accuracy/accuracy";

export const GET = route(
  {
    summary: "Scores over time, by model and hardware",
    role: "read",
    query: accuracyQuerySchema,
    response: accuracySchema,
  },
  ({ query }) => accuracyView(query),
);
