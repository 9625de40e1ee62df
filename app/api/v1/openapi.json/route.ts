import { z } from "zod";
import { routeModules } from "@/app/api/v1/route-modules";
import { openApiDocument } from "@/lib/http/openapi/document";
import { route } from "@/lib/http/route";

let document: object | undefined;

export const GET = route(
  { summary: "This description of the API, as OpenAPI 3.1", role: "open", response: z.object({ openapi: z.string() }) },
  async () => {
    document ??= openApiDocument(await routeModules());
    return Response.json(document);
  },
);
