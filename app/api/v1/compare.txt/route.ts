import { reportRoute } from "@/lib/http/report-route";

export const GET = reportRoute("A comparison as a plain table", "table", "text/plain");
