import { recordOf, reviewOf } from "@/lib/analysis/release/review";
import type { LiveReview, ReviewQuery, ReviewView, SignedReview } from "@/lib/domain/release/review";
import { compare } from "./compare";
import { getSignOff } from "./sign-offs";

export async function review({ base, head, headBranch, plan, ...view }: ReviewQuery): Promise<LiveReview> {
  const asked = { base, head, headBranch: headBranch ?? null, plan: plan ?? null };
  return { ...reviewOf(await compare({ base, head, headBranch, plan }), view), asked };
}

export async function signedReview(id: string, view: ReviewView): Promise<SignedReview> {
  const { comparison, ...signed } = await getSignOff(id);
  return { ...signed, review: recordOf(comparison, view) };
}
