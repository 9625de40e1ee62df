import { artifactHash, patternPreviewSchema } from "@/lib/domain/failures";
import { newLogPatternSchema } from "@/lib/domain/settings";
import { route } from "@/lib/http/route";
import { tryPattern } from "@/lib/services/logs/artifacts";

export const POST = route(
  {
    summary: "Try a pattern on a stored log",
    role: "admin",
    body: newLogPatternSchema.pick({ pattern: true }).extend({ sha256: artifactHash }),
    response: patternPreviewSchema,
  },
  ({ body }) => tryPattern(body),
);
