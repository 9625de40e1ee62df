export const VERDICTS = ["pass", "fail", "invalid", "unjudged"] as const;
