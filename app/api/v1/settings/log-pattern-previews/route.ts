import { artifactHash, patternPreviewSchema } from "@/lib/domain/logs/viewer";
import { newLogPatternSchema } from "@/lib/domain/settings/settings";
import { checkedHash } from "@/lib/http/params";
import { route } from "@/lib/http/route";
import { tryPattern } from "@/lib/services/logs/artifacts";

export const POST = route(
  {
    summary: "Try a pattern on a stored log",
    role: "admin",
    body: newLogPatternSchema.pick({ pattern: true }).extend({ sha256: artifactHash }),
    response: patternPreviewSchema,
  },
  async ({ body }) => tryPattern({ ...body, sha256: await checkedHash(body.sha256) }),
);
