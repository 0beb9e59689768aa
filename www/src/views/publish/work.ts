// Publishing and testing take seconds, on the page's own engine. So they take turns, work that is
// no longer wanted never starts, and what has been done for a dataset is kept.
import type { EjnrError } from "ejnr";
import type { Recommender } from "ejnr/worker";
import type { Dataset } from "../../state/dataset";
import { engine } from "../../state/engine";
import { useAnswer } from "../../ui/hooks";

const results = new WeakMap<Dataset, Map<string, unknown>>();
let queue: Promise<unknown> = Promise.resolve();

async function once<T>(data: Dataset, key: string, work: () => Promise<T>) {
  const known = results.get(data) ?? new Map();
  results.set(data, known);
  if (!known.has(key)) known.set(key, await work());
  return known.get(key) as T;
}

/** Neither a value nor an error while the work that `key` names is still to be done. */
export function useWork<T>(
  data: Dataset,
  key: string,
  work: (signal: AbortSignal) => Promise<T>,
): { value?: T; error?: EjnrError } {
  const { value: failure } = useAnswer(
    (signal) => {
      const turn = queue.then(() =>
        signal.aborted ? undefined : once(data, key, () => work(signal)),
      );
      const settled = turn.then(
        () => undefined,
        (error: EjnrError) => ({ data, key, error }),
      );
      queue = settled;
      return settled;
    },
    [data, key],
  );
  const value = results.get(data)?.get(key) as T | undefined;
  return failure?.data === data && failure.key === key && !value ? failure : { value };
}

/** What is published is learned anew whichever method was fitted, so the quickest will do. */
export async function withModel<T>(data: Dataset, work: (model: Recommender) => Promise<T>) {
  const model = await engine.Recommender.fit(data.ratings, { method: "popular" });
  return work(model).finally(() => model.dispose());
}

/** One file for each epsilon: a second download gives nothing more away. */
export const releaseOf = (data: Dataset, epsilon: number) =>
  once(data, `file ${epsilon}`, () =>
    withModel(data, async (model) => {
      const bytes = await model.publish({ epsilon });
      return { bytes, epsilon, leftOut: await model.leftOut(bytes) };
    }),
  );

export type Release = Awaited<ReturnType<typeof releaseOf>>;

export const nameOf = (epsilon: number) =>
  epsilon === Infinity ? "Exact, with no privacy" : `Private, at epsilon\u00a0${epsilon}`;
