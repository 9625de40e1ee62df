import { editSchema } from "@/lib/domain/runs/edits";
import { runSchema } from "@/lib/domain/runs/run";
import { withUrl } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { deleteRuns } from "@/lib/services/runs/delete";
import { editRuns } from "@/lib/services/runs/edit";
import { withAllFiles } from "@/lib/services/runs/files";
import { getRun } from "@/lib/services/runs/runs";

export const GET = route(
  { summary: "Get a run", role: "read", skipsSummaries: () => true, response: runSchema },
  async ({ param, origin }) => withUrl(await withAllFiles(await getRun(param("id"))), origin),
);

export const PATCH = route(
  { summary: "Edit a run's fields, and judge it again", role: "review", body: editSchema, response: runSchema },
  async ({ param, body, user, origin }) => {
    await editRuns([param("id")], body, user);
    return withUrl(await getRun(param("id")), origin);
  },
);

export const DELETE = route(
  { summary: "Delete a run and the files that only it uses, unless a baseline or sign-off holds it", role: "admin" },
  async ({ param, user }) => void (await deleteRuns([param("id")], user)),
);
