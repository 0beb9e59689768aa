import { useRef } from "preact/hooks";
import { count, plural } from "../../lib/format";
import { mean } from "../../lib/math";
import { toStars } from "../../lib/stars";
import { type StandIn, standIn, userSetting } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { type Fitted, mainLineup } from "../../state/lineups";
import { useAnswer } from "../../ui/hooks";
import { StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { Title } from "../../ui/Title";

export function Shoes({ data }: { data: Dataset }) {
  const fitted = mainLineup.fitted.value;
  const field = useRef<HTMLInputElement>(null);
  const pickAnother = async () => {
    const users = await data.ratings.users();
    userSetting.value = users[Math.floor(Math.random() * users.length)].id;
    if (field.current) field.current.value = userSetting.value;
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
            defaultValue={userSetting.value}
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
      {standIn.failed.value ? (
        <Failure error={standIn.error.value}>Try another id, or press “Someone else”.</Failure>
      ) : fitted?.standIn ? (
        <HeldOut key={fitted.model} {...fitted} standIn={fitted.standIn} />
      ) : (
        !mainLineup.error && <Waiting label="Forgetting this user" />
      )}
    </section>
  );
}

function HeldOut({
  data,
  model,
  standIn: { user, known, heldOut },
}: Fitted & { standIn: StandIn }) {
  const { value: rows, error } = useAnswer(() => {
    const guesses = heldOut.map(async ({ item, rating }) => {
      const guess = (await model.predict(known, item)).rating;
      return { film: data.films.get(item), rating, guess };
    });
    return Promise.all(guesses);
  }, []);
  if (error) return <Failure error={error}>Try another user or method.</Failure>;
  if (!rows) return <Waiting label="Predicting" />;
  if (rows.length === 0) return <p class="note">Too few ratings to hide any. Try someone else.</p>;

  const stars = (rating: number) => toStars(rating, data.scale);
  const miss = (always?: number) =>
    mean(rows.map(({ rating, guess }) => Math.abs(stars(rating) - stars(always ?? guess)))).toFixed(
      2,
    );
  const usual = mean(known.map(({ rating }) => rating));
  return (
    <>
      <p>
        The recommender sees {plural(known.length, "rating")} by user {user}, and has to guess the
        other {count(rows.length)}. It misses by <strong>{miss()} stars</strong> on average; always
        guessing their usual rating would miss by {miss(usual)}.
      </p>
      <Table
        label="Held-out ratings"
        rows={rows}
        limit={10}
        columns={[
          { name: "Held out", cell: ({ film }) => <Title film={film} /> },
          {
            name: "Guess",
            class: "number",
            cell: (row) => <StarCount data={data} rating={row.guess} />,
          },
          {
            name: "Truth",
            class: "number",
            cell: (row) => <StarCount data={data} rating={row.rating} />,
          },
        ]}
      />
    </>
  );
}
