import { plural } from "../../lib/format";
import { audience, leftOut, members, strategy } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { profiles } from "../../state/profiles";
import { tasteOf } from "../../state/tastes";
import { ChoiceField } from "../../ui/controls";
import { NewProfile } from "../../ui/NewProfile";

function toggle(id: string) {
  const out = profiles.value.filter((each) => !members.value.includes(each)).map((each) => each.id);
  leftOut.value = out.includes(id) ? out.filter((other) => other !== id) : [...out, id];
}

export function Group({ data }: { data: Dataset }) {
  return (
    <section aria-label="Group">
      <div class="section-head">
        <h2>Who is it for?</h2>
      </div>
      <ul class="rows">
        {profiles.value.map((member) => {
          const present = members.value.includes(member);
          return (
            <li key={member.id}>
              <label class="title">
                <input
                  type="checkbox"
                  checked={present}
                  disabled={present && members.value.length === 1}
                  onChange={() => toggle(member.id)}
                />{" "}
                {member.name}
              </label>
              <span class="note">
                {plural(tasteOf(member, data).rated.length, data.words.entry)}
              </span>
            </li>
          );
        })}
      </ul>
      <p class="note">
        Add someone, let them {data.words.verb.toLowerCase()} a few, and come back here.
      </p>
      <NewProfile
        onAdded={() => {
          audience.value = "me";
        }}
      />
      <div class="controls">
        <ChoiceField label="What makes a good pick" of={strategy} />
      </div>
    </section>
  );
}
