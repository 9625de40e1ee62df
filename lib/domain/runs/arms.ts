export const ARMS = ["control", "treatment"] as const;
