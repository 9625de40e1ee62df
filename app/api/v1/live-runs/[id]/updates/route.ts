import { receivedSchema, updateSchema } from "@/lib/domain/live/updates";
import { route } from "@/lib/http/route";
import { updateLiveRun } from "@/lib/services/live/updates";

export const POST = route(
  {
    summary: "Add a live run's new bytes, and say how it stands",
    role: "upload",
    body: updateSchema,
    response: receivedSchema,
  },
  ({ param, body, user }) => updateLiveRun(param("id"), body, user),
);
