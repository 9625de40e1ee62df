import { recordOf, reviewOf } from "@/lib/analysis/release/review";
import type { LiveReview, ReviewQuery, ReviewView, SignedReview } from "@/lib/domain/release/review";
import { compareInFull } from "./compare";
import { explained } from "./explained";
import { getSignOff } from "./sign-offs";

export async function review({ base, head, headBranch, plan, ...view }: ReviewQuery): Promise<LiveReview> {
  const asked = { base, head, headBranch: headBranch ?? null, plan: plan ?? null };
  const { comparison, pairs } = await compareInFull({ base, head, headBranch, plan });
  const shown = reviewOf(comparison, view);
  return { ...shown, cases: { ...shown.cases, items: await explained(shown.cases.items, pairs) }, asked };
}

export async function signedReview(id: string, view: ReviewView): Promise<SignedReview> {
  const { comparison, ...signed } = await getSignOff(id);
  return { ...signed, review: recordOf(comparison, view) };
}
