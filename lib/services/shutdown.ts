// On globalThis, because the launcher, which hears the signal, is not in the server's bundle.
const shared = globalThis as { stressboardBeforeExit?: () => Promise<void> };

export function beforeExit(finish: () => Promise<void>): void {
  shared.stressboardBeforeExit = finish;
}

export async function finishBeforeExit(): Promise<void> {
  await shared.stressboardBeforeExit?.();
}
