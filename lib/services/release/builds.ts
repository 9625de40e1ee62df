import type { Build } from "@/lib/domain/baselines";
import { readPage } from "@/lib/domain/paging";
import type { List, PageQuery } from "@/lib/domain/queries";
import { summariseChanges } from "@/lib/services/history/summarise";
import { buildsFrom } from "@/lib/store/summaries/builds";

export async function listBuilds(query: PageQuery): Promise<List<Build>> {
  await summariseChanges();
  return readPage(query, buildsFrom);
}
