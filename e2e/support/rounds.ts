/** How many seeded boards, kills or cases to try. CI has 25 minutes, so it tries the first fifth. */
export const rounds = (all: number) => (process.env.CI ? Math.ceil(all / 5) : all);
