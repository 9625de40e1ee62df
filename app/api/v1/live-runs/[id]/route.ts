import { detailedLiveRunSchema } from "@/lib/domain/live/live-run";
import { beginningSchema, begunSchema } from "@/lib/domain/live/updates";
import { route } from "@/lib/http/route";
import { getLiveRun } from "@/lib/services/live/live-runs";
import { beginLiveRun } from "@/lib/services/live/updates";

export const GET = route(
  {
    summary: "Get a live run, with its curves and its logs' tails",
    role: "read",
    skipsSummaries: () => true,
    response: detailedLiveRunSchema,
  },
  ({ param, origin }) => getLiveRun(param("id"), origin),
);

export const PUT = route(
  { summary: "Begin a live run, or go on with one", role: "upload", body: beginningSchema, response: begunSchema },
  ({ param, body, user, origin }) => beginLiveRun(param("id"), body, user, origin),
);
