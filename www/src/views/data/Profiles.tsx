import { plural } from "../../lib/format";
import { persistent } from "../../state/database";
import type { Dataset } from "../../state/dataset";
import { eraseProfile, profiles } from "../../state/profiles";
import {
  exportProfile,
  exportSpreadsheet,
  importSavedProfile,
  ratingsOf,
} from "../../state/transfer";
import { FilePicker } from "../../ui/controls";
import { useSteadyFocus } from "../../ui/hooks";
import { NewProfile } from "../../ui/NewProfile";

const ACTIONS = { Export: exportProfile, CSV: exportSpreadsheet, Erase: eraseProfile };

export function Profiles({ data }: { data: Dataset }) {
  return (
    <section>
      <h2>Profiles</h2>
      <p>
        A profile is one person’s ratings. It is kept in this browser only, and follows each film
        from one dataset to the next.
      </p>
      <p class="note">
        {persistent.value
          ? "This browser has promised to keep it until you clear the site’s data."
          : "This browser has not promised to keep it: it may clear it when space runs short, and Safari does after seven days of use without a visit. Export a copy to be safe."}
      </p>
      <ul class="rows" aria-label="Profiles" ref={useSteadyFocus<HTMLUListElement>()}>
        {profiles.value.map((owner) => (
          <li key={owner.id}>
            <div>
              <span class="title">{owner.name}</span>
              <p class="note">{plural(ratingsOf(owner, data).length, "rating")}</p>
            </div>
            <div class="actions">
              {Object.entries(ACTIONS).map(([name, act]) => (
                <button
                  key={name}
                  type="button"
                  class="quiet"
                  aria-label={`${name} ${owner.name}`}
                  onClick={() => act(owner, data)}
                >
                  {name}
                </button>
              ))}
            </div>
          </li>
        ))}
      </ul>
      <div class="spread">
        <NewProfile />
        <FilePicker class="button" accept=".json" onFiles={([file]) => importSavedProfile(file)}>
          Import an exported profile
        </FilePicker>
      </div>
    </section>
  );
}
