import { count } from "../../lib/format";
import { REPEATS } from "../../lib/timing";
import type { Dataset } from "../../state/dataset";
import { KernelRace } from "./KernelRace";
import { MethodRace } from "./MethodRace";

export function Race({ data }: { data: Dataset }) {
  return (
    <article class="article race">
      <header class="lede">
        <h1>How fast is it, right here?</h1>
        <p>
          Both races run live on this device, one thread at a time, on the{" "}
          {count(data.ratings.summary.ratings)} ratings of {data.title}. Each entry warms up and
          then runs {REPEATS} times, unless it is very slow; you see the median and the spread.
        </p>
      </header>
      <KernelRace data={data} />
      <MethodRace data={data} />
    </article>
  );
}
