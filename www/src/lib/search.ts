// Finds titles as people type them. Spaces and punctuation are dropped from both sides, so that
// "starwars" and "la confidential" are spelled right, and what is left may have a typo or two.

/** A title's letters and digits, run together. */
interface Name {
  text: string;
  /** Where each word begins. */
  starts: number[];
  letters: number;
}

export interface Searchable {
  /** Every name that it goes by. */
  names: string[];
  year?: number;
  /** How many people know it. */
  fame: number;
}

// What each flaw of a match costs. One unit is made up for by being e times as famous.
const TYPO = 3;
const STARTS_MIDWAY = 1;
const ENDS_EARLY = 1.5;
const ENDS_IN_A_WORD = 1;
const WORDS_APART = 2.5;
/** No fame beats a whole title that is spelled right. */
const EXACT = -100;

const SYNONYMS = new Map([
  ["&", "and"],
  ...["one two three four five six seven eight nine ten", "i ii iii iv v vi vii viii ix x"].flatMap(
    (numbers) => numbers.split(" ").map((word, i) => [word, `${i + 1}`] as const),
  ),
]);

/** A text's words as written, and again with numbers in digits if that differs. */
function spellings(text: string) {
  const plain = text.normalize("NFKD").replace(/[\p{M}'’]/gu, "");
  const words = plain.toLowerCase().match(/&|\p{sc=Han}|[\p{L}\p{N}]+/gu) ?? [];
  const written = words.filter((word) => word !== "&");
  // A lone "i" or "x" is more likely the start of a word than a number.
  if (plain.length < 2 || !words.some((word) => SYNONYMS.has(word))) return [written];
  return [written, words.map((word) => SYNONYMS.get(word) ?? word)];
}

/** The set of a text's letters, folded into 32 bits. */
function lettersOf(text: string) {
  let bits = 0;
  for (let at = 0; at < text.length; at++) bits |= 1 << (text.charCodeAt(at) % 32);
  return bits;
}

function toName(words: string[]): Name {
  const text = words.join("");
  const starts = [0];
  for (const word of words.slice(0, -1)) starts.push(starts[starts.length - 1] + word.length);
  return { text, starts, letters: lettersOf(text) };
}

/** Something typed, to be compared with many names. */
class Term {
  readonly #text: string;
  readonly #typos: number;
  readonly #letters: number;
  /** Row r, column c: the edits between r letters of a name and c letters of the term. */
  readonly #edits: Uint8Array[];

  constructor(text: string, typos: number) {
    this.#text = text;
    this.#typos = typos;
    this.#letters = lettersOf(text);
    this.#edits = Array.from({ length: text.length + typos + 1 }, (_, r) =>
      Uint8Array.from({ length: text.length + 1 }, (_, c) => Math.abs(r - c)),
    );
  }

  /** The cost of its best match with a run of the name's words, or `Infinity`. */
  costIn(name: Name, isWholeQuery: boolean) {
    // Each letter that the name lacks takes a typo, which rules most names out at once.
    let lacking = this.#letters & ~name.letters;
    for (let spent = 0; spent < this.#typos; spent++) lacking &= lacking - 1;
    if (lacking !== 0) return Infinity;

    let best = Infinity;
    for (const start of name.starts) best = Math.min(best, this.#from(name, start, isWholeQuery));
    return best;
  }

  /** Damerau–Levenshtein distance, near the diagonal only, and given up once a row is too far off. */
  #from({ text, starts }: Name, start: number, isWholeQuery: boolean) {
    const term = this.#text;
    const typos = this.#typos;
    const edits = this.#edits;
    let best = Infinity;
    for (let r = 1; r < edits.length && start + r <= text.length; r++) {
      const end = start + r;
      const row = edits[r];
      const above = edits[r - 1];
      let least = r;
      for (let c = Math.max(1, r - typos); c <= Math.min(term.length, r + typos); c++) {
        const differs = term[c - 1] === text[end - 1] ? 0 : 1;
        let count = Math.min(above[c - 1] + differs, above[c] + 1, row[c - 1] + 1);
        if (r > 1 && c > 1 && term[c - 1] === text[end - 2] && term[c - 2] === text[end - 1]) {
          count = Math.min(count, edits[r - 2][c - 2] + 1);
        }
        row[c] = count;
        least = Math.min(least, count);
      }
      if (least > typos) break;
      const made = row[term.length];
      if (made > typos) continue;

      const isWhole = start === 0 && end === text.length;
      const endsAWord = end === text.length || starts.includes(end);
      // A short term with a typo would match some part of nearly everything.
      if (made > 0 && term.length < (isWhole ? 0 : endsAWord ? 4 : 5)) continue;
      if (isWholeQuery && isWhole && made === 0) return EXACT;
      const outside = isWholeQuery
        ? (start > 0 ? STARTS_MIDWAY : 0) + (end < text.length ? ENDS_EARLY : 0)
        : 0;
      best = Math.min(best, made * TYPO + outside + (endsAWord ? 0 : ENDS_IN_A_WORD));
    }
    return best;
  }
}

const termOf = (text: string) => new Term(text, text.length < 8 ? 1 : 2);

/** What a name costs as the answer to some words: as one phrase, or each by itself in any order. */
function costOf(words: string[]) {
  const phrase = termOf(words.join(""));
  const terms = words.map((word) => ({ word, term: termOf(word) }));
  return (name: Name, year: string) => {
    const together = phrase.costIn(name, true);
    if (words.length < 2 && words[0] !== year) return together;
    let apart = WORDS_APART;
    for (const { word, term } of terms) {
      if (apart >= together) break;
      if (word !== year) apart += term.costIn(name, false);
    }
    return Math.min(together, apart);
  };
}

/** How many things are indexed between two frames. */
const SLICE = 500;

/**
 * Returns what finds a query's matches among some things, the best first. They are indexed in the
 * background, unless a query comes sooner.
 */
export function searcher<T>(things: T[], describe: (thing: T) => Searchable) {
  const entries: { thing: T; names: Name[]; year: string; bonus: number }[] = [];
  const index = (count: number) => {
    for (const thing of things.slice(entries.length, entries.length + count)) {
      const { names, year = "", fame } = describe(thing);
      const spelled = [...new Set(names)].flatMap(spellings).map(toName);
      entries.push({ thing, names: spelled, year: `${year}`, bonus: Math.log1p(fame) });
    }
    if (entries.length < things.length) setTimeout(() => index(SLICE));
  };
  index(0);

  return (query: string) => {
    index(things.length);
    const costs = spellings(query)
      .filter((words) => words.length > 0)
      .map(costOf);
    const found = [];
    for (const { thing, names, year, bonus } of entries) {
      let cost = Infinity;
      for (const name of names) for (const of of costs) cost = Math.min(cost, of(name, year));
      if (cost < Infinity) found.push({ thing, cost: cost - bonus });
    }
    return found.sort((a, b) => a.cost - b.cost).map(({ thing }) => thing);
  };
}
