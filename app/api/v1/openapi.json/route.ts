import { z } from "zod";
// biome-ignore lint/suspicious/noImportCycles: it describes itself too.
import { ROUTES } from "@/app/api/v1/routes";
import type { OpenApiDocument } from "@/lib/domain/api/openapi";
import { openApiDocument } from "@/lib/http/openapi/document";
import { route } from "@/lib/http/route";

let document: OpenApiDocument | undefined;

// Described only by its version: the rest is the OpenAPI standard's to describe.
export const GET = route(
  {
    summary: "This description of the API, as OpenAPI 3.1",
    role: "open",
    response: z.object({ openapi: z.string() }) as z.ZodType as z.ZodType<OpenApiDocument>,
  },
  async (): Promise<Response> => {
    document ??= await openApiDocument(ROUTES);
    return Response.json(document);
  },
);
