// What someone can do who holds two published files, and knows that one person came in between.

/** The container's version, name, kind and length come before the sections, and a checksum after. */
const [PREAMBLE, CHECKSUM] = [10, 4];

/** Each item's number of people as the file states it: of its figures, the one that tells most. */
export function countsIn(bytes: Uint8Array) {
  let at = PREAMBLE;
  const number = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (!(bytes[at++] & 128)) return value;
    }
  };
  const decoder = new TextDecoder();
  const text = () => {
    const length = number();
    at += length;
    return decoder.decode(bytes.subarray(at - length, at));
  };
  let [ids, counts]: [string[], number[]] = [[], []];
  while (at < bytes.length - CHECKSUM) {
    const [tag, length] = [text(), number()];
    const end = at + length;
    if (tag === "items") ids = Array.from({ length: number() }, text);
    if (tag === "items.raters") counts = Array.from({ length: number() }, number);
    at = end;
  }
  return new Map(ids.map((id, place) => [id, counts[place]]));
}

export interface Gain {
  item: string;
  gain: number;
}

/** How much each item's count grew, of some items or else of all in the later file. */
export function gainsBetween(before: Uint8Array, after: Uint8Array, items?: string[]): Gain[] {
  const [old, now] = [countsIn(before), countsIn(after)];
  return (items ?? [...now.keys()]).map((item) => ({
    item,
    gain: (now.get(item) ?? 0) - (old.get(item) ?? 0),
  }));
}

/** The best guess at a basket of this size. */
export const guess = (gains: Gain[], size: number) =>
  [...gains]
    .sort((a, b) => b.gain - a.gain)
    .slice(0, size)
    .map(({ item }) => item);
