import { reportRoute } from "@/lib/http/report-route";

export const GET = reportRoute("A comparison as Markdown, for a pull request", "markdown", "text/markdown");
