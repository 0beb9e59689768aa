// Imports nothing, so that a page can time its work by the same rule as Node.

export function quantile(values, share) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor((sorted.length - 1) * share)];
}

/**
 * The median time of `work` in milliseconds, over up to `runs` runs after one to warm up. Quick work
 * gets many runs, so that the few before the compiler has optimized it do not decide the figure.
 * Repeating stops once `budget` ms are spent, so slow work is run once and that run counts.
 */
export async function time(work, { runs = 25, budget = 1000 } = {}) {
  const times = [];
  const deadline = performance.now() + budget;
  do {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  } while (times.length <= runs && performance.now() < deadline);
  return quantile(times.length > 1 ? times.slice(1) : times, 0.5);
}
