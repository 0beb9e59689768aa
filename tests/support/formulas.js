// Every summed similarity straight from its definition, slowly and in double precision.

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;

const dot = (a, b) => sum(a.map((value, at) => value * b[at]));
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
const sigmoid = (z) => 1 / (1 + Math.exp(-z));
const valuesOf = (row) => [...row.values()];
const meanOf = (row) => mean(valuesOf(row));
const deviationOf = (row) => Math.sqrt(mean(valuesOf(row).map((x) => (x - meanOf(row)) ** 2)));

/** CF4J's mean, whose rounding PIP follows. */
const runningMean = (row) =>
  [...row].sort(([a], [b]) => a - b).reduce((mean, [, x], n) => (mean * n + x) / (n + 1), 0);

function centeredRanks(values) {
  const rank = (x) => sum(values.map((other) => Math.sign(x - other))) / 2;
  return values.map(rank);
}

/** For each value of `key`, a map from `other` to the rating. */
export function group(rows, key, other) {
  const groups = new Map();
  for (const row of rows) {
    const id = String(row[key]);
    groups.set(id, (groups.get(id) ?? new Map()).set(String(row[other]), row.rating));
  }
  return groups;
}

/** Each similarity of two users, or of two items; not finite where it is undefined. */
export function formulas(data, of, ids, { scale: [low, high], likeAbove, geneticWeights }) {
  const [users, items] = [group(data, "user", "item"), group(data, "item", "user")];
  const [rows, columns] = of === "users" ? [users, items] : [items, users];
  const [a, b] = ids.map((id) => rows.get(id));
  const shared = [...a.keys()].filter((key) => b.has(key));
  const [n, span, middle] = [shared.length, high - low, (low + high) / 2];
  if (n === 0) return {};

  const each = (term) => shared.map((key) => term(a.get(key), b.get(key), columns.get(key)));
  const [xs, ys] = [each((x) => x), each((_, y) => y)];
  const around = (center) =>
    cosine(
      each((x, _, column) => x - center(a, column)),
      each((_, y, column) => y - center(b, column)),
    );
  const squares = sum(each((x, y) => (x - y) ** 2));
  const msd = 1 - squares / span ** 2 / n;
  const jmsd = (n / (a.size + b.size - n)) * msd;

  const centered = (row, keys) =>
    keys.map((key) => row.get(key) - meanOf(of === "users" ? row : columns.get(key)));
  const norm = (row) => Math.hypot(...centered(row, [...row.keys()]));

  const liked = (rating) => rating > likeAbove;
  const singularity = (rating, column) =>
    1 - valuesOf(column).filter((other) => liked(other) === liked(rating)).length / rows.size;
  const singularities = [0, 1, 2].map((likes) => {
    const terms = each((x, y, column) =>
      liked(x) + liked(y) === likes
        ? [(1 - ((x - y) / span) ** 2) * singularity(x, column) * singularity(y, column)]
        : [],
    );
    return mean(terms.flat()) || 0;
  });

  const pip = each((x, y, column) => {
    const agree = !(Math.min(x, y) < middle && Math.max(x, y) > middle);
    const strength = (Math.abs(x - middle) + 1) * (Math.abs(y - middle) + 1);
    const usual = runningMean(column);
    const oneSide = Math.min(x, y) > usual || Math.max(x, y) < usual;
    const proximity = (2 * span + 1 - Math.abs(x - y) * (agree ? 1 : 2)) ** 2;
    const popularity = oneSide ? 1 + ((x + y) / 2 - usual) ** 2 : 1;
    return proximity * (agree ? strength : 1 / strength) * popularity;
  });
  const pss = each(
    (x, y, column) =>
      sigmoid(-Math.abs(x - y)) *
      sigmoid(Math.abs(x - middle) * Math.abs(y - middle)) *
      sigmoid(-Math.abs((x + y) / 2 - meanOf(column))),
  );
  const habits = Math.abs(meanOf(a) - meanOf(b)) * Math.abs(deviationOf(a) - deviationOf(b));

  return {
    msd,
    jmsd,
    cjmsd: ((b.size - n) / columns.size) * jmsd,
    cosine: cosine(xs, ys),
    "adjusted-cosine": around((_, column) => meanOf(column)),
    "centered-cosine": dot(centered(a, shared), centered(b, shared)) / (norm(a) * norm(b)),
    pearson: around(meanOf),
    "constrained-pearson": around(() => middle),
    spearman: cosine(centeredRanks(xs), centeredRanks(ys)),
    "spearman-unranked": 1 - (6 * squares) / (n * (n * n - 1)),
    singularities: mean(singularities),
    pip: sum(pip),
    nhsm: ((sum(pss) * n) / (a.size * b.size)) * sigmoid(-habits),
    genetic: mean(each((x, y) => geneticWeights[Math.round((4 * Math.abs(x - y)) / span)])),
  };
}
