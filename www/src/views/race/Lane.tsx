import type { ComponentChildren } from "preact";
import { Bar } from "../../ui/Table";

interface Props {
  name: ComponentChildren;
  note: string;
  /** Its time as a share of the slowest, once it has one. */
  share?: number;
  isRival?: boolean;
  children: ComponentChildren;
}

/** One entry of a race: its name, its bar and its result. */
export function Lane({ name, note, share, isRival, children }: Props) {
  return (
    <li>
      <div>
        <strong>{name}</strong>
        <p class="note">{note}</p>
      </div>
      <div class="track">
        {share !== undefined && <Bar share={share} tone={isRival ? "rival" : ""} />}
      </div>
      <div class="number">{children}</div>
    </li>
  );
}
