import { recordOf, reviewOf } from "@/lib/analysis/release/review";
import type { LiveReview, ReviewQuery, ReviewView, SignedReview } from "@/lib/domain/release/review";
import { compare } from "./compare";
import { getSignOff } from "./sign-offs";

export async function review({ base, head, plan, ...view }: ReviewQuery): Promise<LiveReview> {
  return { ...reviewOf(await compare({ base, head, plan }), view), asked: { base, head, plan: plan ?? null } };
}

export async function signedReview(id: string, view: ReviewView): Promise<SignedReview> {
  const { comparison, ...signed } = await getSignOff(id);
  return { ...signed, review: recordOf(comparison, view) };
}
