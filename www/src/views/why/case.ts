import type { Explanation } from "ejnr";
import type { Person, Picks } from "../../state/lineups";

/** One pick, as it looks to one person. */
export interface Case {
  picks: Picks;
  person: Person;
  explanation: Explanation;
}
