import { runEditsSchema } from "@/lib/domain/runs/fields";
import { runSchema } from "@/lib/domain/runs/run";
import { withUrl } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { editRun, getRun } from "@/lib/services/runs/runs";
import { withDropsMarked } from "@/lib/services/upkeep/dropped";

export const GET = route(
  { summary: "Get a run", role: "read", skipsSummaries: () => true, response: runSchema },
  async ({ param, origin }) => withUrl(await withDropsMarked(await getRun(param("id"))), origin),
);

export const PATCH = route(
  { summary: "Edit a run's labels, and judge it again", role: "review", body: runEditsSchema, response: runSchema },
  async ({ param, body, user, origin }) => withUrl(await editRun(param("id"), body, user), origin),
);
