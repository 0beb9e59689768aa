// The terms of an explanation, summed by kind. The engine may bring kinds that are not named here.
import type { Part } from "ejnr";
import { count, plural } from "./format";
import { sum } from "./math";
import { WORDS, type Words } from "./words";

const NAMES: Record<string, (parts: number, words: Words, whose: string) => string> = {
  mean: () => "Starting point",
  "user-bias": () => "How generously you rate",
  "item-bias": () => "How it is rated in general",
  popularity: () => "Its popularity",
  neighbor: (parts, { person, people }) => `${plural(parts, person, people)} with similar taste`,
  item: (parts, { entry }, whose) => `${count(parts)} of ${whose} own ${entry}s`,
  follows: () => "What tends to come next",
  basket: () => "What it is ordered with",
  catalog: () => "Genres and words in common",
  repeat: () => "Having had it before",
  trend: () => "How it is doing of late",
  factors: () => "Learned taste factors",
  novelty: () => "Your wish for the obscure",
  clipping: () => "Kept within the scale",
};

export function byKind(all: Part[], words = WORDS.ratings, whose = "your") {
  const kinds = new Set([...Object.keys(NAMES), ...all.map((part) => part.kind)]);
  return [...kinds].flatMap((kind) => {
    const parts = all.filter((part) => part.kind === kind);
    if (parts.length === 0) return [];
    const label =
      NAMES[kind]?.(parts.length, words, whose) ?? `Other evidence: ${kind.replaceAll("-", " ")}`;
    return { kind, label, parts, value: sum(parts.map((part) => part.value)) };
  });
}

export type Line = ReturnType<typeof byKind>[number];

/** Reliability only orders predictions, so a percentage would claim too much. */
export function evidence(reliability: number) {
  if (reliability === 0) return "a rough guess";
  return `${reliability < 0.3 ? "little" : reliability < 0.5 ? "some" : "good"} evidence`;
}

/** What each item of the profile adds, in whichever kinds of term, the most first. */
export function ownVotes(parts: Part[]) {
  const votes = new Map<string, number>();
  for (const part of parts) {
    const id = part.kind !== "neighbor" && "id" in part ? part.id : undefined;
    if (id !== undefined) votes.set(id, (votes.get(id) ?? 0) + part.value);
  }
  return new Map([...votes].sort(([, a], [, b]) => b - a));
}
