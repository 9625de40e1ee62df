/// <reference types="next" />
import type { RouteModule } from "@/lib/http/openapi/document";

/** The bundler finds them, so that a new route cannot be left out of the API's description. */
const loaders = import.meta.glob<RouteModule>("./**/route.ts");

export async function routeModules(): Promise<Record<string, RouteModule>> {
  return Object.fromEntries(
    await Promise.all(Object.entries(loaders).map(async ([file, load]) => [file, await load()])),
  );
}
