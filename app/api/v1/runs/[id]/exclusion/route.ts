import { z } from "zod";
import { longText } from "@/lib/domain/runs/fields";
import { runSchema } from "@/lib/domain/runs/run";
import { withUrl } from "@/lib/http/answers";
import { route } from "@/lib/http/route";
import { excludeRun } from "@/lib/services/runs/runs";

export const PUT = route(
  {
    summary: "Take a bad run out of references and comparisons",
    role: "review",
    body: z.strictObject({ reason: longText }),
    response: runSchema,
  },
  async ({ param, body, user, origin }) => withUrl(await excludeRun(param("id"), body.reason, user), origin),
);

export const DELETE = route(
  { summary: "Let an excluded run count again", role: "review", response: runSchema },
  async ({ param, user, origin }) => withUrl(await excludeRun(param("id"), null, user), origin),
);
