import { useWeekStart } from "@/lib/client/session";
import { withParams } from "@/lib/client/urls";
import { useFollowing } from "./following";

/** What people come to ask, each with the page where its answer starts. */
export function useQuestions(): { label: string; href: string }[] {
  const [from, follow] = [useWeekStart(), useFollowing()];
  return Object.entries({
    "Can the latest build ship?": "/release",
    "Did every planned test run, on every GPU?": "/release#coverage",
    "What regressed this week?": withParams("/trends", { view: "regressions", from }),
    "Is a drop real, or noise?": "/trends",
    "Why did a run fail, and is it known?": "/failures",
    "Was every request accounted for?": "/runs?kind=stress",
    "How close is accuracy to its threshold?": "/accuracy",
    "How much more does one GPU give?": "/hardware",
    "What still needs a baseline?": "/release?status=needs-baseline",
    "Did the fix or revert work?": "/experiments",
  }).map(([label, href]) => ({ label, href: follow(href) }));
}
