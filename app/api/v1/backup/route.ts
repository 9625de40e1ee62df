import { download } from "@/lib/http/answers";
import { bodyChunks } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { backUp, readHashes } from "@/lib/services/backup/backup";
import { formatDate } from "@/lib/util/display";

const asDownload = (backup: AsyncIterable<Buffer>): Response =>
  download(`stressboard-${formatDate(Date.now())}.tar.gz`, "application/gzip", backup);

export const GET = route(
  { summary: "Download a backup of the whole board", role: "admin", produces: ["application/gzip"] },
  async ({ request, user }) =>
    // Nothing would read the answer to a HEAD, and its snapshot would stay open.
    request.method === "HEAD" ? new Response(null) : asDownload(await backUp(user, request.signal)),
);

export const POST = route(
  {
    summary: "Download a backup without the files whose hashes the body lists, one a line",
    role: "admin",
    accepts: "text",
    produces: ["application/gzip"],
  },
  async ({ request, user }) => asDownload(await backUp(user, request.signal, await readHashes(bodyChunks(request)))),
);
