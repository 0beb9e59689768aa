// EJNR in plain JavaScript, as a rival for the engine: typed arrays, and no allocation in a loop.
import { expose, transfer } from "comlink";

/** Each user's ratings, in CSR form. */
export interface Matrix {
  items: number;
  offsets: Uint32Array;
  indices: Uint32Array;
  values: Float32Array;
  likeAbove: number;
}

/** Fills in, for every user, how many items they share with `user`, and on how many they agree. */
type Counter = (user: number, common: Uint32Array, agree: Uint32Array) => void;

function popcount(word: number) {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function bitsets({ items, offsets, indices, values, likeAbove }: Matrix): Counter {
  const [users, words] = [offsets.length - 1, Math.ceil(items / 32)];
  const [rated, liked] = [new Int32Array(users * words), new Int32Array(users * words)];
  for (let user = 0; user < users; user++) {
    for (let at = offsets[user]; at < offsets[user + 1]; at++) {
      const word = user * words + (indices[at] >>> 5);
      rated[word] |= 1 << indices[at];
      if (values[at] > likeAbove) liked[word] |= 1 << indices[at];
    }
  }
  return (user, common, agree) => {
    for (let other = 0, b = 0; other < users; other++) {
      let shared = 0;
      let same = 0;
      for (let a = user * words, end = a + words; a < end; a++, b++) {
        const both = rated[a] & rated[b];
        shared += popcount(both);
        same += popcount(both & ~(liked[a] ^ liked[b]));
      }
      common[other] = shared;
      agree[other] = same;
    }
  };
}

function postings({ items, offsets, indices, values, likeAbove }: Matrix): Counter {
  // List 2i holds those who disliked item i, and list 2i + 1 those who liked it.
  const lists = indices.map((item, at) => 2 * item + Number(values[at] > likeAbove));
  const starts = new Uint32Array(2 * items + 1);
  for (const list of lists) starts[list + 1]++;
  for (let list = 0; list < 2 * items; list++) starts[list + 1] += starts[list];
  const [raters, ends] = [new Uint32Array(lists.length), starts.slice()];
  for (let user = 0; user + 1 < offsets.length; user++) {
    for (let at = offsets[user]; at < offsets[user + 1]; at++) raters[ends[lists[at]]++] = user;
  }
  const add = (list: number, counts: Uint32Array) => {
    for (let at = starts[list], end = ends[list]; at < end; at++) counts[raters[at]]++;
  };
  return (user, common, agree) => {
    common.fill(0);
    agree.fill(0);
    for (let at = offsets[user]; at < offsets[user + 1]; at++) {
      add(lists[at], agree);
      add(lists[at] ^ 1, common);
    }
    for (let other = 0; other < common.length; other++) common[other] += agree[other];
  };
}

const BUCKETS = 2048;
const PLACES = 2 ** 23;

/** Sorts only the candidates in the top buckets, each packed with its index into one double. */
function nearest({ offsets: rows }: Matrix, counter: Counter, queries: number[], k: number) {
  const users = rows.length - 1;
  const [common, agree] = [new Uint32Array(users), new Uint32Array(users)];
  const [scores, keys] = [new Float32Array(users), new Float64Array(users)];
  const [scoreBits, histogram] = [new Uint32Array(scores.buffer), new Uint32Array(BUCKETS + 1)];
  const offsets = new Uint32Array(queries.length + 1);
  const neighbors = new Uint32Array(queries.length * k);
  const similarities = new Float32Array(queries.length * k);

  for (const [row, user] of queries.entries()) {
    counter(user, common, agree);
    common[user] = 0;
    histogram.fill(0);
    const size = rows[user + 1] - rows[user];
    for (let other = 0; other < users; other++) {
      if (common[other] === 0) continue;
      scores[other] = agree[other] / (size + rows[other + 1] - rows[other] - common[other]);
      histogram[(scores[other] * BUCKETS) | 0]++;
    }
    let cut = BUCKETS;
    for (let above = histogram[cut]; above < k && cut > 0; ) above += histogram[--cut];
    let kept = 0;
    for (let other = 0; other < users; other++) {
      if (common[other] === 0 || scores[other] * BUCKETS < cut) continue;
      keys[kept++] = scoreBits[other] * PLACES + (PLACES - 1 - other);
    }
    keys.subarray(0, kept).sort();
    offsets[row + 1] = offsets[row] + Math.min(k, kept);
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      neighbors[at] = PLACES - 1 - (keys[--kept] % PLACES);
      similarities[at] = scores[neighbors[at]];
    }
  }
  return { offsets, neighbors, similarities };
}

let matrix: Matrix;
let counter: Counter;

const api = {
  load(ratings: Matrix) {
    matrix = ratings;
  },
  index(kind: "bitsets" | "postings") {
    counter = { bitsets, postings }[kind](matrix);
  },
  nearest(queries: number[], k: number) {
    const graph = nearest(matrix, counter, queries, k);
    return transfer(
      graph,
      Object.values(graph).map((array) => array.buffer),
    );
  },
};

export type PlainEjnr = typeof api;
expose(api);
