import { explorationSchema, exploreQuerySchema } from "@/lib/domain/explore/explore";
import { route } from "@/lib/http/route";
import { getExploration } from "@/lib/services/explore/explore";

export const GET = route(
  {
    summary: "Configurations as points on any two dimensions, and the best that meets the limits",
    role: "read",
    query: exploreQuerySchema,
    response: explorationSchema,
  },
  ({ query }) => getExploration(query),
);
