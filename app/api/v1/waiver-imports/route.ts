import { waiverImportQuerySchema, waiverImportSchema } from "@/lib/domain/release/waivers";
import { readText } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { importWaivers } from "@/lib/services/release/import-waivers";

export const POST = route(
  {
    summary: "Import a waives.txt",
    role: "review",
    query: waiverImportQuerySchema,
    accepts: "text",
    response: waiverImportSchema,
    status: 201,
  },
  async ({ query, request, user }) => importWaivers(await readText(request), query, user),
);
