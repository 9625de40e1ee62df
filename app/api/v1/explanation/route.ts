import { explanationQuerySchema, explanationSchema } from "@/lib/domain/explanation/explanation";
import { route } from "@/lib/http/route";
import { getExplanation } from "@/lib/services/explanation/explanation";

export const GET = route(
  {
    summary: "Say why one run is slower than another",
    role: "read",
    query: explanationQuerySchema,
    response: explanationSchema,
  },
  ({ query }) => getExplanation(query),
);
