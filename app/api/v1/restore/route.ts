import { restoredSchema } from "@/lib/domain/upkeep/upkeep";
import { bodyChunks } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { restore } from "@/lib/services/backup/restore";

export const POST = route(
  { summary: "Fill an empty board from a backup", role: "admin", accepts: "backup", response: restoredSchema },
  ({ request, user }) => restore(bodyChunks(request), user),
);
