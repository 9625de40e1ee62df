import { z } from "zod";
import { reparsedSchema } from "@/lib/domain/ingest/reparse";
import { shortText } from "@/lib/domain/runs/fields";
import { route } from "@/lib/http/route";
import { reparse } from "@/lib/services/ingest/reparse";

export const POST = route(
  {
    summary: "Rebuild runs from their stored files, a batch at a time",
    role: "admin",
    body: z.strictObject({ runId: shortText.optional(), cursor: shortText.optional() }),
    response: reparsedSchema,
  },
  ({ body, user }) => reparse(body, user),
);
