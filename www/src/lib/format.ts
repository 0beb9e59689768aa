const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const lists = new Intl.ListFormat("en");

export const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
export const count = (n: number) => whole.format(n);
export const short = (n: number) => threeDigits.format(n).replace("-", "−");
export const percent = (share: number) => `${twoDigits.format(100 * share)}%`;
export const listed = (names: string[]) => lists.format(names);
export const capitalized = (text: string) => text[0].toUpperCase() + text.slice(1);
export const fixed = (n: number, digits: number) => n.toFixed(digits).replace("-", "−");

export function signed(n: number, digits: number) {
  const size = Math.abs(n).toFixed(digits);
  return Number(size) === 0 ? size : `${n < 0 ? "−" : "+"}${size}`;
}

export const plural = (n: number, one: string, many = `${one}s`) =>
  `${count(n)} ${n === 1 ? one : many}`;

export function duration(ms: number) {
  if (ms >= 1000) return `${short(ms / 1000)} s`;
  return `${ms < 10 ? twoDigits.format(ms) : count(ms)} ms`;
}

/** An error's message as a sentence. */
export function describe(error: unknown) {
  const message = error instanceof Error ? error.message || error.name : String(error);
  // A file's name keeps its case.
  const sentence = message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(sentence) ? sentence : `${sentence}.`;
}

export const isSameName = (a: string, b: string) =>
  a.localeCompare(b, "en", { sensitivity: "accent" }) === 0;

/** "Ann", or "Ann (2)" if that is taken. */
export function unusedName(wanted: string, taken: string[]) {
  let name = wanted;
  for (let n = 2; taken.some((other) => isSameName(other, name)); n++) name = `${wanted} (${n})`;
  return name;
}
