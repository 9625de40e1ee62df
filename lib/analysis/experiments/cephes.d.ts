/** The package has types, but its `exports` leave them out. */
declare module "cephes" {
  export const compiled: Promise<void>;
  /** The quantile of Student's t. */
  export function stdtri(freedom: number, probability: number): number;
}
