import { type Params, withParams } from "./urls";

export const runLink = (id: string): string => `/runs/${id}`;
export const runsLink = (filters: Params): string => withParams("/runs", filters);
export const caseLink = (id: string, params?: Params): string => withParams(`/cases/${id}`, params);
export const logLink = (runId: string, file: string, line?: number | null): string =>
  withParams(`/runs/${runId}/logs`, { file, line });

export const studyLink = (name: string): string => `/studies/${encodeURIComponent(name)}`;
export const liveLink = (id: string): string => `/live/${id}`;
