import { chooseProfile, profile, profiles } from "../state/profiles";
import { Select } from "./controls";

export function ProfileSwitch() {
  if (profiles.value.length < 2) return null;
  return (
    <div class="controls">
      <Select
        label="Profile"
        value={profile.value.id}
        options={profiles.value.map(({ id, name }) => [id, name])}
        onChange={chooseProfile}
      />
    </div>
  );
}
