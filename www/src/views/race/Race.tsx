import "../../styles/race.css";
import { count, plural } from "../../lib/format";
import { REPEATS } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { KernelRace } from "./KernelRace";
import { MethodRace } from "./MethodRace";
import { WholeJobRace } from "./WholeJobRace";

export function Race({ data }: { data: Dataset }) {
  const { users, items } = data.ratings.summary;
  return (
    <article class="article race">
      <header class="lede">
        <h1>How fast is it, right here?</h1>
        <p>
          Three races run live on this device, one at a time, on the {count(users)}{" "}
          {data.words.people} and {plural(items, data.words.item)} of {data.title}. Each entry warms
          up and then runs {REPEATS} times, unless it is very slow; you see the median and the
          spread.
        </p>
      </header>
      <KernelRace data={data} />
      <WholeJobRace data={data} />
      <MethodRace data={data} />
    </article>
  );
}
