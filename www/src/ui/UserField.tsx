import { useEffect, useRef } from "preact/hooks";
import { userSetting } from "../state/audience";

interface Props {
  /** Who is shown while the field is empty. */
  shown?: string;
  another(): Promise<string>;
}

/** Chooses a user from the data. */
export function UserField({ shown, another }: Props) {
  const field = useRef<HTMLInputElement>(null);
  // The field is the reader's while they type, and follows the link otherwise.
  useEffect(() => {
    if (field.current) field.current.value = userSetting.value;
  }, [userSetting.value]);
  return (
    <div class="controls">
      <label class="field">
        User’s id
        <input
          ref={field}
          type="text"
          size={10}
          placeholder={shown}
          onChange={(event) => {
            userSetting.value = event.currentTarget.value.trim();
          }}
        />
      </label>
      <button type="button" onClick={async () => (userSetting.value = await another())}>
        Someone else
      </button>
    </div>
  );
}
