import { reviewViewSchema, signedReviewSchema } from "@/lib/domain/release/review";
import { route } from "@/lib/http/route";
import { signedReview } from "@/lib/services/release/review";

export const GET = route(
  { summary: "A sign-off as its page shows it", role: "read", query: reviewViewSchema, response: signedReviewSchema },
  ({ param, query }) => signedReview(param("id"), query),
);
