// An explanation, cut down to a few words.
import type { Explanation, Part } from "../index.js";

type Name = (id: string) => string;

/** What a part says of the person. Those such as the trend are the same for everyone. */
function phrase(part: Part, name: Name): string | undefined {
  switch (part.kind) {
    case "item":
    case "basket":
      return `goes with ${name(part.id)}`;
    case "follows":
      return `often follows ${name(part.id)}`;
    case "catalog":
      return `is like ${name(part.id)}`;
    case "neighbor":
    case "factors":
      return "people of like taste have it";
    case "repeat":
      return "they have had it before";
    default:
      return undefined;
  }
}

/** The phrase whose parts add most to the score: many neighbors together may outweigh one item. */
export function reasonFor({ scoreParts, source }: Explanation, name: Name): string {
  if (source === "popular") return "popular";
  const totals = new Map<string, number>();
  for (const part of scoreParts) {
    const words = phrase(part, name);
    if (words && part.value > 0) totals.set(words, (totals.get(words) ?? 0) + part.value);
  }
  const [strongest] = [...totals].sort((a, b) => b[1] - a[1]);
  return strongest?.[0] ?? (source === "bias" ? "well rated" : "popular");
}
