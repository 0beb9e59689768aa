import { useEffect, useRef } from "preact/hooks";
import { count, plural } from "../../lib/format";
import { mean } from "../../lib/math";
import { toStars } from "../../lib/stars";
import { type StandIn, standIn, standInError, userSetting } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { compare, type Fitted, mainLineup, nameOf, secondLineup } from "../../state/lineups";
import { useAnswer } from "../../ui/hooks";
import { StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { Title } from "../../ui/Title";

export function Shoes({ data }: { data: Dataset }) {
  const lineups = compare.value === "yes" ? [mainLineup, secondLineup] : [mainLineup];
  const working = lineups.filter((lineup) => !lineup.error);
  const fitted = working.flatMap((lineup) => lineup.fitted.value ?? []);
  const field = useRef<HTMLInputElement>(null);
  // The field is the reader's while they type, and follows the link otherwise.
  useEffect(() => {
    if (field.current) field.current.value = userSetting.value;
  }, [userSetting.value]);
  const pickAnother = async () => {
    const users = await data.ratings.users();
    userSetting.value = users[Math.floor(Math.random() * users.length)].id;
  };
  return (
    <section aria-label="A user from the data">
      <div class="controls">
        <label class="field">
          User’s id
          <input
            ref={field}
            type="text"
            size={10}
            placeholder={standIn.value?.user}
            onChange={(event) => {
              userSetting.value = event.currentTarget.value.trim();
            }}
          />
        </label>
        <button type="button" onClick={pickAnother}>
          Someone else
        </button>
      </div>
      {standInError.value ? (
        <Failure error={standInError.value}>Try another id, or press “Someone else”.</Failure>
      ) : fitted.length < working.length ? (
        <Waiting label="Forgetting this user" />
      ) : (
        fitted[0]?.standIn && (
          <HeldOut {...fitted[0].standIn} fitted={fitted} names={working.map(nameOf)} />
        )
      )}
    </section>
  );
}

function HeldOut({
  data,
  user,
  known,
  heldOut,
  fitted,
  ...props
}: StandIn & { fitted: Fitted[]; names: string[] }) {
  const { value, error } = useAnswer(async () => {
    const rows = heldOut.map(async ({ item, rating }) => {
      const guesses = await Promise.all(fitted.map(({ model }) => model.predict(known, item)));
      return {
        film: data.films.get(item),
        rating,
        guesses: guesses.flatMap((each) => each.rating ?? []),
      };
    });
    return { names: props.names, rows: await Promise.all(rows) };
  }, [fitted[0], fitted[1]]);
  if (error) return <Failure error={error}>Try another user or method.</Failure>;
  if (!value) return <Waiting label="Predicting" />;
  const { names, rows } = value;
  if (rows.length === 0) return <p class="note">Too few ratings to hide any. Try someone else.</p>;
  if (rows[0].guesses.length === 0) {
    return <p class="note">This data says who had what, so there are no ratings to guess.</p>;
  }

  type Row = (typeof rows)[number];
  const stars = (rating: number) => toStars(rating, data.scale);
  const miss = (guess: (row: Row) => number) =>
    mean(rows.map((row) => Math.abs(stars(row.rating) - stars(guess(row))))).toFixed(2);
  const usual = mean(known.map(({ rating }) => rating));
  const comparing = compare.value === "yes";
  const column = (name: string, rating: (row: Row) => number) => ({
    name,
    class: "number",
    cell: (row: Row) => <StarCount data={data} rating={rating(row)} />,
  });
  return (
    <>
      <p>
        The recommender sees {plural(known.length, "rating")} by user {user}, and has to guess the
        other {count(rows.length)}. {comparing ? names[0] : "It"} misses by{" "}
        <strong>{miss((row) => row.guesses[0])} stars</strong> on average
        {names.length > 1 && (
          <>
            , and {names[1]} by <strong>{miss((row) => row.guesses[1])}</strong>
          </>
        )}
        ; always guessing their usual rating would miss by {miss(() => usual)}.
      </p>
      <Table
        label="Held-out ratings"
        rows={rows}
        limit={10}
        columns={[
          { name: "Held out", cell: ({ film }) => <Title film={film} /> },
          ...names.map((name, i) => column(comparing ? name : "Guess", (row) => row.guesses[i])),
          column("Truth", (row) => row.rating),
        ]}
      />
    </>
  );
}
