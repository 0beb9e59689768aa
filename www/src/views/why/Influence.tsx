import { useSignal } from "@preact/signals";
import { listed } from "../../lib/format";
import { ownVotes } from "../../lib/parts";
import type { Rated } from "../../state/tastes";
import { listWithout, placeName } from "../../state/what-if";
import { Radio } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { starColumn } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Table, usePaging } from "../../ui/Table";
import { Title } from "../../ui/Title";
import type { Case } from "./case";

/** Asks again with one rating left out at a time. */
export function Influence({ picks, person, explanation: { item, scoreParts } }: Case) {
  const { data, model } = picks;
  const votes = ownVotes(scoreParts);
  const weight = (entry: Rated) => Math.abs(votes.get(entry.item) ?? 0);
  const { shown, more } = usePaging(
    person.rated.toSorted((a, b) => weight(b) - weight(a)),
    6,
  );
  const chosen = useSignal(0);

  const without = async (left?: Rated) => {
    const { rest, list, placeOf } = await listWithout(picks, person, left?.item);
    const { rating } = await model.predict(rest, item);
    return { rating, place: placeName(placeOf(item)), top: list.slice(0, 3) };
  };
  const { value, error } = useAnswer(
    () =>
      Promise.all([
        without(),
        Promise.all(shown.map(async (left, index) => ({ left, index, ...(await without(left)) }))),
      ]),
    [shown.length],
  );
  if (error) return <Failure error={error}>Choose the pick again.</Failure>;
  if (!value) return <Waiting label={`Trying without each ${data.words.entry}`} />;

  const [now, rows] = value;
  type Row = (typeof rows)[number];
  const { entry, done } = data.words;
  const { left, top } = rows[chosen.value];
  return (
    <section>
      <h2>Which of your {entry}s mattered</h2>
      <p>
        With all of your {entry}s it stands at {now.place}. Each row asks again as if you had never{" "}
        {done.toLowerCase()} that one.
      </p>
      <Table
        label={`Without each ${entry}`}
        rows={rows}
        columns={[
          {
            name: "Without",
            cell: (row) => (
              <Radio name="without" of={chosen} value={row.index}>
                <Title film={data.films.get(row.left.item)} />
              </Radio>
            ),
          },
          ...starColumn(
            data,
            "You gave",
            ({ left }: Row) => ({ ...left, given: person.stars.get(left.item) }),
            "wide",
          ),
          { name: "Place", class: "number", cell: (row) => row.place },
          ...starColumn(data, "Predicted", (row: Row) => row),
        ]}
      />
      {more}
      <p class="caption" role="status">
        Without {data.films.get(left.item).title}, your list would begin with{" "}
        {listed(top.map((pick) => data.films.get(pick.item).title))}.
      </p>
    </section>
  );
}
