/** A bucket answers slowly but to many at once, and most artifacts are small. */
const AT_ONCE = 8;

/** Maps items in order, with the work on the next few already begun. All work has ended when this does. */
export async function* overlapped<T, R>(
  items: AsyncIterable<T> | Iterable<T>,
  work: (item: T) => Promise<R>,
): AsyncGenerator<R> {
  const begun: Promise<R>[] = [];
  try {
    for await (const item of items) {
      const result = work(item);
      result.catch(() => {});
      if (begun.push(result) >= AT_ONCE) yield* begun.splice(0, 1);
    }
    while (begun.length > 0) yield* begun.splice(0, 1);
  } finally {
    await Promise.allSettled(begun);
  }
}
