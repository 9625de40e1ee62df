import { accuracyQuerySchema, accuracySchema } from "@/lib/domain/views";
import { route } from "@/lib/http/route";
import { accuracyView } from "@/lib/services/charts/accuracy";

export const GET = route(
  {
    summary: "Scores over time, by model and hardware",
    role: "read",
    query: accuracyQuerySchema,
    response: accuracySchema,
  },
  ({ query }) => accuracyView(query),
);
