import { lastGoodSchema } from "@/lib/domain/live/live-run";
import { route } from "@/lib/http/route";
import { lastGoodOf } from "@/lib/services/live/live-runs";

export const GET = route(
  { summary: "The last good run of a live run's case, with its timeline", role: "read", response: lastGoodSchema },
  ({ param }) => lastGoodOf(param("id")),
);
