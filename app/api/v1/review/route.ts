import { liveReviewSchema, reviewQuerySchema } from "@/lib/domain/release/review";
import { route } from "@/lib/http/route";
import { review } from "@/lib/services/release/review";

export const GET = route(
  {
    summary: "A comparison as its page shows it. Filters choose the evidence, and leave the verdict whole",
    role: "read",
    query: reviewQuerySchema,
    response: liveReviewSchema,
  },
  ({ query }) => review(query),
);
