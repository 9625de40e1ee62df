import { problemResponse } from "@/lib/http/errors";

const notFound = (): Response =>
  problemResponse(404, "There is no such route. They are listed at /api/v1/openapi.json.");

export { notFound as GET, notFound as POST, notFound as PUT, notFound as PATCH, notFound as DELETE };
