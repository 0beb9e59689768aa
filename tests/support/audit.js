// Attacks on published files, by someone who has their bytes and knows everybody else's rows.

/** Each item's number of people as the file states it: of its figures, the one that tells most. */
export function countsIn(bytes) {
  let at = 10;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (bytes[at++] < 128) return value;
    }
  };
  const text = () => {
    const length = number();
    at += length;
    return new TextDecoder().decode(bytes.subarray(at - length, at));
  };
  const lists = {};
  while (at < bytes.length - 4) {
    const [tag, length] = [text(), number()];
    const [end, take] = [at + length, { items: text, "items.raters": number }[tag]];
    if (take) lists[tag] = Array.from({ length: number() }, take);
    at = end;
  }
  return new Map(lists.items.map((id, place) => [id, lists["items.raters"][place]]));
}

/** Guesses the items that gained most between two files. Gives the share of `secret` so found. */
export function recovered(before, after, secret) {
  const [old, now] = [countsIn(before), countsIn(after)];
  const gains = Array.from(now, ([item, count]) => ({ item, gain: count - (old.get(item) ?? 0) }));
  const guesses = gains.sort((a, b) => b.gain - a.gain).slice(0, secret.length);
  return guesses.filter(({ item }) => secret.includes(item)).length / secret.length;
}

/**
 * How often one can tell whether a file was published with someone whose only item is `item`, by a
 * cut on its count that was found on other files. `publish(isIn)` gives a new file each time.
 */
export function membershipAccuracy(publish, item, trials) {
  const counts = (isIn) =>
    Array.from({ length: trials }, () => countsIn(publish(isIn)).get(item) ?? 0);
  const cut = [...counts(true), ...counts(false)].reduce((a, b) => a + b) / (2 * trials);
  const right = (isIn) => counts(isIn).filter((count) => count > cut === isIn).length;
  return (right(true) + right(false)) / (2 * trials);
}
