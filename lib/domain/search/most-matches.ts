/** A search runs as it is typed, and finding every run with a common word takes longer the larger the board. */
export const MOST_MATCHES_SOUGHT = 1000;
