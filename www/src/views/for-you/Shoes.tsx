import { count, plural } from "../../lib/format";
import { mean } from "../../lib/math";
import { toStars } from "../../lib/stars";
import { type StandIn, standIn, standInError } from "../../state/audience";
import type { Dataset } from "../../state/dataset";
import { compare, type Fitted, mainLineup, nameOf, secondLineup } from "../../state/lineups";
import { useAnswer } from "../../ui/hooks";
import { StarCount } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { Title } from "../../ui/Title";
import { UserField } from "../../ui/UserField";

export function Shoes({ data }: { data: Dataset }) {
  const lineups = compare.value === "yes" ? [mainLineup, secondLineup] : [mainLineup];
  const working = lineups.filter((lineup) => !lineup.error);
  const fitted = working.flatMap((lineup) => lineup.fitted.value ?? []);
  const anyone = async () => {
    const users = await data.ratings.users();
    return users[Math.floor(Math.random() * users.length)].id;
  };
  return (
    <section aria-label="A user from the data">
      <UserField shown={standIn.value?.user} another={anyone} />
      {standInError.value ? (
        <Failure error={standInError.value}>Try another id, or press “Someone else”.</Failure>
      ) : fitted.length < working.length ? (
        <Waiting label="Forgetting this user" />
      ) : !fitted[0]?.standIn ? null : data.hasStars ? (
        <HeldOut {...fitted[0].standIn} fitted={fitted} names={working.map(nameOf)} />
      ) : (
        <Hidden {...fitted[0].standIn} />
      )}
    </section>
  );
}

/** With no ratings to guess, the test is whether the picks find what was hidden. */
function Hidden({ data, user, known, heldOut }: StandIn) {
  const { films, words } = data;
  if (heldOut.length === 0) return <p class="note">Too few to hide any. Try someone else.</p>;
  const picked = new Set(mainLineup.picks?.list.map(({ item }) => item));
  return (
    <>
      <p>
        The recommender sees {plural(known.length, films.noun)} that user {user} {words.had}, and
        not the other {count(heldOut.length)}. Its picks find{" "}
        <strong>{heldOut.filter(({ item }) => picked.has(item)).length}</strong> of those.
      </p>
      <Table
        label="Hidden from it"
        rows={heldOut}
        limit={10}
        columns={[
          { name: "Hidden", cell: ({ item }) => <Title film={films.get(item)} /> },
          {
            name: "Picked",
            class: "number",
            cell: ({ item }) => (picked.has(item) ? "Yes" : "No"),
          },
        ]}
      />
    </>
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
