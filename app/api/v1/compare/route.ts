import { compareQuerySchema, comparisonSchema } from "@/lib/domain/release/comparison";
import { route } from "@/lib/http/route";
import { compare } from "@/lib/services/release/compare";

export const GET = route(
  {
    summary: "Compare two of baseline, build and run",
    role: "read",
    query: compareQuerySchema,
    response: comparisonSchema,
  },
  ({ query }) => compare(query),
);
