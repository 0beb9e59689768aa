import { addProfile } from "../state/profiles";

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
        />
      </label>
      <button type="submit">Add</button>
    </form>
  );
}
