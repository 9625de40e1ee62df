import { z } from "zod";
import { longText } from "@/lib/domain/runs/fields";
import { runSchema } from "@/lib/domain/runs/run";
import { withUrl } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { excludeRuns } from "@/lib/services/runs/edit";
import { getRun } from "@/lib/services/runs/runs";

export const PUT = route(
  {
    summary: "Take a bad run out of references and comparisons",
    role: "review",
    body: z.strictObject({ reason: longText }),
    response: runSchema,
  },
  async ({ param, body, user, origin }) => {
    await excludeRuns([param("id")], body.reason, user);
    return withUrl(await getRun(param("id")), origin);
  },
);

export const DELETE = route(
  { summary: "Let an excluded run count again", role: "review", response: runSchema },
  async ({ param, user, origin }) => {
    await excludeRuns([param("id")], null, user);
    return withUrl(await getRun(param("id")), origin);
  },
);
