import { describeStudy } from "@/lib/analysis/studies/study";
import { readPage } from "@/lib/domain/api/paging";
import type { List, PageQuery } from "@/lib/domain/api/queries";
import type { Study, StudyQuery, StudyRow } from "@/lib/domain/studies/study";
import { findStudy, pageOfStudies, runsOfStudy } from "@/lib/store/studies/studies";
import { orNotFound } from "@/lib/util/problem";

export function listStudies(page: PageQuery): Promise<List<StudyRow>> {
  return readPage(page, pageOfStudies);
}

export async function getStudy(name: string, query: StudyQuery): Promise<Study> {
  return describeStudy(orNotFound(await findStudy(name), `study ${name}`), await runsOfStudy(name), query);
}
