/** Apart from the schemas, so that a page can use these without loading zod. */

export const NOTE_KINDS = ["comment", "owner", "bug", "dismissed", "reopened"] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** A dismissal is of what had been seen. Any of these is news, and opens the regression again. */
export const LAPSES = ["grew", "repeated", "confirmed", "lasted"] as const;
export type Lapse = (typeof LAPSES)[number];

/** A change this many times the one that was dismissed has grown. */
export const GROWTH = 1.5;
/** Noise would have passed within this many more runs. */
export const RUNS_TO_LAPSE = 3;
