import type { Dataset } from "../../state/dataset";
import { build } from "../../state/engine";
import { Select } from "../../ui/controls";
import { Datasets } from "./Datasets";
import { Profiles } from "./Profiles";
import { Shape } from "./Shape";

export function Data({ data }: { data: Dataset }) {
  return (
    <article class="article data">
      <header class="lede">
        <h1>Whose data?</h1>
        <p>
          Everything here is learned from one table of who rated, bought or played what. Choose a
          public one or bring your own: files are read on this device and stay on it.
        </p>
      </header>
      <Datasets data={data} />
      <Shape data={data} />
      <Profiles data={data} />
      <section>
        <h2>Engine</h2>
        <p>The engine is built twice, with and without SIMD. Both give the same answers.</p>
        <div class="controls">
          <Select
            label="Build"
            value={build.value}
            options={Object.entries(build.options) as [typeof build.value, string][]}
            onChange={(next) => {
              build.value = next;
              location.reload();
            }}
          />
        </div>
      </section>
    </article>
  );
}
