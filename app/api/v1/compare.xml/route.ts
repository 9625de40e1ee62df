import { reportRoute } from "@/lib/http/report-route";

export const GET = reportRoute("A comparison as JUnit XML", "junit", "application/xml");
