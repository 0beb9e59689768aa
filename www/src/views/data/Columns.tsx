import type { LoadOptions, Summary } from "ejnr";
import { listed } from "../../lib/format";
import { Select } from "../../ui/controls";
import { columnOptions, type Head, placeOf, type Role, seemsNamed } from "./reading";

const ROLES: Record<Role, string> = {
  user: "Person",
  item: "Item",
  rating: "Rating",
  count: "Quantity",
  time: "Time",
  order: "Order",
  title: "Title",
};

/** A choice among a file's columns. `false` is none, and `undefined` leaves it to the engine. */
type Place = number | false | undefined;

interface Picker {
  label: string;
  place: Place;
  canBeNone?: boolean;
  onChange(place: Place): void;
}

interface TableProps {
  head: Head;
  isNamed: boolean;
  pickers: Picker[];
}

/** A file's first rows under what each column is read as, and the pickers that change it. */
export function FirstRows({ head: { file, first, below }, isNamed, pickers }: TableProps) {
  const rows = isNamed ? below : [first, ...below];
  const width = Math.max(...[first, ...below].map((row) => row.length));
  const columns = Array.from({ length: width }, (_, at) => ({
    name: (isNamed && first[at]) || `Column ${at + 1}`,
    roles: listed(pickers.filter(({ place }) => place === at).map(({ label }) => label)),
  }));
  // The engine may be reading a column that nobody chose.
  const unchosen = pickers.some(({ place }) => place === undefined) ? "\u00a0" : "Not read";
  const look = (at: number) => (columns[at].roles ? "read" : undefined);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section class="table first-rows" aria-label={`First rows of ${file}`} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, roles }, at) => (
                <th key={at} scope="col" class={look(at)}>
                  <span class="role">{roles || unchosen}</span> {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, place) => (
              <tr key={place}>
                {columns.map((_, at) => (
                  <td key={at} class={look(at)}>
                    {row[at]?.slice(0, 100)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <div class="pickers">
        {pickers.map(({ label, place, canBeNone, onChange }) => (
          <Select
            key={label}
            label={label}
            value={String(place ?? "")}
            options={[
              ...(place === undefined ? [["", "Automatic"] as const] : []),
              ...(canBeNone ? [["false", "None"] as const] : []),
              ...columns.map(({ name }, at) => [String(at), name] as const),
            ]}
            onChange={(value) => onChange(value === "false" ? false : Number(value))}
          />
        ))}
      </div>
    </>
  );
}

interface Props {
  head: Head;
  options: LoadOptions;
  /** Absent while the files are refused. */
  summary?: Summary;
  onChange(options: LoadOptions): void;
}

/** An item may be known by its title, and a session may be the person. */
const sharable = (role: string) => role === "title" || role === "order";

export function Columns({ head, options, summary, onChange }: Props) {
  const understood = summary?.columns.item === undefined ? undefined : summary.columns;
  const isNamed =
    options.header ?? (understood ? head.first.includes(understood.item ?? "") : seemsNamed(head));
  const roles = Object.keys(ROLES) as Role[];
  const placeFor = (role: Role) =>
    placeOf(head, options.columns?.[role] ?? (understood && (understood[role] ?? false)));

  /** What the engine had worked out is stated too, so that one change makes no other. */
  const choose = (role: Role, place: Place) => {
    const givesWay = (other: Role) =>
      place !== false &&
      ((placeFor(other) === place && !(sharable(role) || sharable(other))) ||
        [role, other].sort().join() === "count,rating");
    const next = (other: Role) => {
      if (other === role) return place;
      if (!givesWay(other)) return placeFor(other);
      // There is no reading without an item, so that is left to be asked again.
      return other === "item" ? undefined : false;
    };
    const places = roles.map((each) => [each, next(each)]).filter(([, at]) => at !== undefined);
    onChange({ ...options, ...columnOptions(head, isNamed, Object.fromEntries(places)) });
  };

  const pickers = roles.map((role) => ({
    label: ROLES[role],
    place: placeFor(role),
    canBeNone: role !== "item",
    onChange: (place: Place) => choose(role, place),
  }));
  return (
    <>
      <FirstRows head={head} isNamed={isNamed} pickers={pickers} />
      <label class="toggle">
        <input
          type="checkbox"
          checked={isNamed}
          onChange={() => onChange({ ...options, header: !isNamed, columns: undefined })}
        />
        The first row names the columns
      </label>
    </>
  );
}
