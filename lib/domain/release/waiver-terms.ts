/** Apart from the schemas of `waivers.ts`, so that a page can use these without loading zod. */

export const WAIVER_STATES = ["passing", "expired", "active"] as const;
export type WaiverState = (typeof WAIVER_STATES)[number];

export const USUAL_WAIVER_DAYS = 30;
