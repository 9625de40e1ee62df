import { deletedRunsSchema, selectionSchema } from "@/lib/domain/runs/selection";
import { route } from "@/lib/http/route";
import { deleteRuns } from "@/lib/services/runs/delete";

export const POST = route(
  {
    summary: "Delete many runs and the files that only they use: all or none",
    role: "admin",
    body: selectionSchema,
    response: deletedRunsSchema,
  },
  ({ body, user }) => deleteRuns(body.ids, user),
);
