import type { TargetedInputEvent } from "preact";
import { isSameName } from "../lib/format";
import { addProfile, profiles } from "../state/profiles";

function checkName({ currentTarget: input }: TargetedInputEvent<HTMLInputElement>) {
  const holder = profiles.value.find(({ name }) => isSameName(name, input.value.trim()));
  input.setCustomValidity(holder ? `There is a profile called “${holder.name}” already.` : "");
}

export function NewProfile({ onAdded }: { onAdded?: () => void }) {
  return (
    <form
      class="controls"
      onSubmit={(event) => {
        event.preventDefault();
        addProfile(String(new FormData(event.currentTarget).get("name")).trim());
        event.currentTarget.reset();
        onAdded?.();
      }}
    >
      <label class="field">
        New profile’s name
        <input
          type="text"
          name="name"
          required
          pattern=".*\S.*"
          maxLength={40}
          autocomplete="off"
          onInput={checkName}
        />
      </label>
      <button type="submit">Add</button>
    </form>
  );
}
