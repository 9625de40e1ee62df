import { z } from "zod";
import { aliasSchema } from "@/lib/domain/settings/settings";
import { route } from "@/lib/http/route";
import { addAlias } from "@/lib/services/settings/settings";

export const POST = route(
  {
    summary: "Make one model name stand for another, merging their histories",
    role: "admin",
    body: aliasSchema,
    response: aliasSchema.extend({ moved: z.number() }),
    status: 201,
  },
  ({ body, user }) => addAlias(body, user),
);
