import { plural } from "../../lib/format";
import { eraseProfile, marksOf, profiles } from "../../state/profiles";
import { exportProfile, exportSpreadsheet, importSavedProfile } from "../../state/transfer";
import { FilePicker } from "../../ui/controls";
import { NewProfile } from "../../ui/NewProfile";

const ACTIONS = { Export: exportProfile, CSV: exportSpreadsheet, Erase: eraseProfile };

export function Profiles() {
  return (
    <section>
      <h2>Profiles</h2>
      <p>
        A profile is one person’s ratings. It is kept in this browser only, and follows each film by
        title from one dataset to the next.
      </p>
      <ul class="rows" aria-label="Profiles">
        {profiles.value.map((owner) => (
          <li key={owner.id}>
            <div>
              <span class="title">{owner.name}</span>
              <p class="note">
                {plural(marksOf(owner).filter((mark) => mark.stars !== undefined).length, "rating")}
              </p>
            </div>
            <div class="actions">
              {Object.entries(ACTIONS).map(([name, act]) => (
                <button
                  key={name}
                  type="button"
                  class="quiet"
                  aria-label={`${name} ${owner.name}`}
                  onClick={() => act(owner)}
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
