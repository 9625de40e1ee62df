import { prunedSchema, retentionSchema } from "@/lib/domain/upkeep/upkeep";
import { route } from "@/lib/http/route";
import { prune } from "@/lib/services/upkeep/retention";

export const POST = route(
  { summary: "Drop old bulky files now", role: "admin", body: retentionSchema, response: prunedSchema },
  ({ body, user }) => prune(body, user.name),
);
