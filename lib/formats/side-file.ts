import { DamagedFile, type DocumentFormat } from "./format";

/** A format that adds to a result and is none. Damage to such a file is a warning, and changes no verdict. */
export function sideFile(name: string, detect: DocumentFormat["detect"], read: DocumentFormat["read"]): DocumentFormat {
  return {
    name,
    detect,
    read: (source, context) =>
      read(source, context).catch((error: unknown) => {
        if (!(error instanceof DamagedFile)) throw error;
        return { warnings: [`It was not read: ${error.message}.`] };
      }),
  };
}
