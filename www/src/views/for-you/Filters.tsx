import type { Dataset } from "../../state/dataset";
import { compare, decade, genre, novelty } from "../../state/lineups";
import type { Setting } from "../../state/url";
import { Select, setTo } from "../../ui/controls";

function Filter({ label, of, values }: { label: string; of: Setting<string>; values: string[] }) {
  if (values.length === 0) return null;
  const options = ["", ...values].map((value) => [value, value || "Any"] as const);
  return <Select label={label} value={of.value} options={options} onChange={setTo(of)} />;
}

export function Filters({ data: { films }, forPicks }: { data: Dataset; forPicks: boolean }) {
  const kind = films.noun === "product" ? "Category" : "Genre";
  return (
    <div class="controls filters">
      <Filter label={kind} of={genre} values={films.genres} />
      <Filter label="Decade" of={decade} values={films.decades} />
      {forPicks && <PickControls />}
    </div>
  );
}

function PickControls() {
  return (
    <>
      <label class="field slider">
        <span>
          <span>Familiar</span> <span class="unseen">to</span> <span>Obscure</span>
        </span>
        <input
          type="range"
          {...novelty.range}
          value={novelty.value}
          onInput={(event) => setTo(novelty)(event.currentTarget.valueAsNumber)}
        />
      </label>
      <label class="toggle">
        <input
          type="checkbox"
          checked={compare.value === "yes"}
          onChange={(event) => setTo(compare)(event.currentTarget.checked ? "yes" : "no")}
        />
        Compare two methods
      </label>
    </>
  );
}
