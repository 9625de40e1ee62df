import type { UseQueryResult } from "@tanstack/react-query";
import type { List } from "@/lib/domain/api/queries";
import type { Experiment, ExperimentRow } from "@/lib/domain/experiments/experiments";
import type { Baseline, BaselineRow, Build } from "@/lib/domain/release/baselines";
import type { Plan, PlanRow } from "@/lib/domain/release/plans";
import type { SignedReview } from "@/lib/domain/release/review";
import type { SignOffRow } from "@/lib/domain/release/sign-off";
import type { ExemptionRow, WaiverList } from "@/lib/domain/release/waivers";
import { useApi } from "./api";
import type { QueryOf } from "./routes";
import { withParams } from "./urls";

const WHOLE = { query: { limit: 500 } };

export const useBuilds = (branchRole?: string): UseQueryResult<List<Build>> =>
  useApi("/builds", { query: { ...WHOLE.query, branchRole } });
export const useBaselines = (): UseQueryResult<List<BaselineRow>> => useApi("/baselines", WHOLE);
export const useBaseline = (name: string, revision: string | null): UseQueryResult<Baseline> =>
  useApi("/baselines/{name}", { path: { name }, query: { revision } });
export const usePlans = (): UseQueryResult<List<PlanRow>> => useApi("/plans", WHOLE);
export const usePlan = (name: string, revision: string | null): UseQueryResult<Plan> =>
  useApi("/plans/{name}", { path: { name }, query: { revision } });
export const useWaivers = (query: QueryOf<"/waivers">): UseQueryResult<WaiverList> => useApi("/waivers", { query });
export const useExemptions = (): UseQueryResult<List<ExemptionRow>> => useApi("/exemptions", WHOLE);
export const useSignOffs = (query: QueryOf<"/sign-offs">): UseQueryResult<List<SignOffRow>> =>
  useApi("/sign-offs", { query });
export const useSignOff = (id: string, query: QueryOf<"/sign-offs/{id}/review">): UseQueryResult<SignedReview> =>
  useApi("/sign-offs/{id}/review", { path: { id }, query });
export const useExperiments = (cursor: string | null): UseQueryResult<List<ExperimentRow>> =>
  useApi("/experiments", { query: { cursor } });
export const useExperiment = (name: string): UseQueryResult<Experiment> =>
  useApi("/experiments/{name}", { path: { name } });

export const baselineLink = (name: string, revision?: number | null): string =>
  withParams("/release/baselines", { name, revision });
export const planLink = (name: string, revision?: number): string => withParams("/release/plans", { name, revision });
export const signOffLink = (id: string): string => `/sign-offs/${id}`;
export const experimentLink = (name: string): string => `/experiments/${encodeURIComponent(name)}`;
