import { z } from "zod";
import { shortText } from "@/lib/domain/runs/fields";
import { download } from "@/lib/http/answers";
import { checkedHash } from "@/lib/http/params";
import { route } from "@/lib/http/route";
import { downloadArtifact } from "@/lib/services/logs/artifacts";

export const GET = route(
  {
    summary: "Download a stored file",
    role: "read",
    skipsSummaries: () => true,
    query: z.object({ name: shortText.optional() }),
    produces: ["application/octet-stream"],
  },
  async ({ param, query }) => {
    const { name, bytes, content } = await downloadArtifact(await checkedHash(param("sha256")));
    return download(query.name ?? name, "application/octet-stream", content, { "content-length": String(bytes) });
  },
);
