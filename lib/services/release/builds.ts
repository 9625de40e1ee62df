import { readPage } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import type { Build } from "@/lib/domain/release/baselines";
import { buildsFrom } from "@/lib/store/summaries/builds";

export async function listBuilds(query: PageQuery): Promise<List<Build>> {
  return readPage(query, buildsFrom);
}
