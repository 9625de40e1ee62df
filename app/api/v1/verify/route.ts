import { z } from "zod";
import { shortText } from "@/lib/domain/runs/fields";
import { verifiedSchema } from "@/lib/domain/upkeep/upkeep";
import { route } from "@/lib/http/route";
import { verify } from "@/lib/services/upkeep/verify";

export const POST = route(
  {
    summary: "Check stored files against their hashes, a batch at a time",
    role: "admin",
    body: z.strictObject({ cursor: shortText.optional() }),
    response: verifiedSchema,
  },
  ({ body }) => verify(body.cursor),
);
