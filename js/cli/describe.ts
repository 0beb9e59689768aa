// Data and models in words.
import type { Contents, Summary } from "../index.js";
import { counted, number, section } from "./terminal.js";

/** Times of 1, 2, 3 give only an order, and would show as the first seconds of 1970. */
export const hasDates = ({ times }: Summary) => times !== undefined && times[1] > Date.UTC(1971);

const day = (time: number) => new Date(time).toISOString().slice(0, 10);

const listed = (parts: (string | false)[]) => parts.filter(Boolean).join(", ");

function meaning({ kind, scale: [low, high], likeAbove }: Summary): string {
  if (kind === "ratings") return `ratings from ${low} to ${high}; above ${likeAbove} is a like`;
  return kind === "counts" ? "counts, which add up" : "events with no rating: each is a like";
}

function period(summary: Summary): string {
  if (!summary.times) return "none";
  return hasDates(summary) ? summary.times.map(day).join(" to ") : "a sequence, but no dates";
}

export function describeData(summary: Summary): string {
  const { rows, users, items, orders, guests, returns, duplicates, leftOut } = summary;
  const columns = Object.entries(summary.columns).map(([field, name]) => `${field}: ${name}`);
  return section("The data", {
    Columns: [columns.slice(0, 3), columns.slice(3)].map(listed).filter(Boolean),
    Values: meaning(summary),
    Size: listed([
      counted(rows, "row"),
      counted(users, "person", "people"),
      counted(items, "item"),
      orders > 0 && counted(orders, "order"),
    ]),
    Time: period(summary),
    Guests: guests > 0 && `${counted(guests, "row")}; each guest's order counts as one person`,
    Returns: returns > 0 && `${counted(returns, "row")}, netted against what was bought`,
    Merged: duplicates > 0 && `${counted(duplicates, "row")} repeated a person and an item`,
    Skipped: leftOut > 0 && `${counted(leftOut, "row")} lacked a value, or had a count of 0`,
    Catalog: summary.catalog > 0 ? counted(summary.catalog, "item") : "none",
  });
}

export const kilobytes = (bytes: number) => `${number(Math.ceil(bytes / 1000))} KB`;

export function describePublished(heading: string, published: Contents, bytes: number): string {
  const { guarantee, minSupport, items, titles, links } = published;
  return section(heading, {
    Size: kilobytes(bytes),
    Holds: listed([counted(items, "item"), counted(titles, "title"), counted(links, "link")]),
    Privacy: guarantee
      ? `differential privacy for each person, at epsilon ${guarantee.epsilon} and delta ${guarantee.delta}`
      : "NONE: its figures are exact, so ship it only if the data is public",
    Support: minSupport !== undefined && `an item needs ${counted(minSupport, "person", "people")}`,
  });
}
