import { useSignal } from "@preact/signals";
import type { Vote } from "ejnr";
import { fixed, plural, signed } from "../../lib/format";
import { SIMILARITIES } from "../../lib/names";
import { hrefOf } from "../../state/url";
import { Agreement, type BitColumn } from "../../ui/Agreement";
import { Radio } from "../../ui/controls";
import { useAnswer } from "../../ui/hooks";
import { starColumn } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Measured, Table } from "../../ui/Table";
import type { Case } from "./case";

export function Neighbors({ picks, person, explanation }: Case) {
  const { data, model } = picks;
  const voters = explanation.scoreParts.filter((part): part is Vote => part.kind === "neighbor");
  const chosen = useSignal(voters.at(0));
  if (!chosen.value) {
    return (
      <p class="callout">
        No neighbor voted for this pick. To meet some, choose Blend or Similar people as the method
        under <a href={hrefOf("for-you")}>For you</a>, or explain another pick.
      </p>
    );
  }
  return (
    <>
      <section>
        <h2>The neighbors who voted</h2>
        <p>
          Your <strong>neighbors</strong> are the {data.words.people} whose{" "}
          {data.hasStars ? "ratings" : "choices"} agree most with yours. This pick has the vote of{" "}
          {plural(voters.length, "neighbor")}, the weightiest first. Choose one to see what you have
          in common.
        </p>
        <Table
          label="Neighbors who voted"
          rows={voters}
          limit={6}
          columns={[
            {
              name: "Neighbor",
              cell: (vote) => (
                <Radio name="neighbor" of={chosen} value={vote}>
                  User&nbsp;{vote.id}
                </Radio>
              ),
            },
            {
              name: SIMILARITIES[model.settings.similarity],
              class: "number",
              cell: (vote) => fixed(vote.similarity ?? 0, 3),
            },
            ...starColumn(data, "They gave", (vote: Vote) => vote),
            {
              name: "Vote",
              cell: ({ value }) => (
                <Measured share={value / voters[0].value} tone={value < 0 ? "against" : ""}>
                  {signed(value, voters[0].value < 0.01 ? 4 : 3)}
                </Measured>
              ),
            },
          ]}
        />
      </section>
      <Bits picks={picks} person={person} vote={chosen.value} />
    </>
  );
}

/** Agreements first, then disagreements, then what only one of the two has rated. */
function order({ a, b }: BitColumn) {
  if (a === undefined) return b ? 6 : 7;
  if (b === undefined) return a ? 4 : 5;
  return a === b ? Number(!a) : 2 + Number(!a);
}

function Bits({
  picks: { data, model, standIn },
  person,
  vote,
}: Omit<Case, "explanation"> & { vote: Vote }) {
  const { likeAbove, similarity } = model.settings;
  const { value, error } = useAnswer(async () => {
    // The engine skips what nobody else has rated, so the bits must too.
    const own = standIn ? 1 : 0;
    const rated = person.rated.filter(({ item }) => data.films.get(item).ratings > own);
    const [mine, theirs] = [rated, await data.ratings.ratingsOf(vote.id)].map(
      (entries) => new Map(entries.map(({ item, rating }) => [item, rating > likeAbove])),
    );
    const columns = [...new Set([...mine.keys(), ...theirs.keys()])]
      .map((item) => ({ name: data.films.get(item).title, a: mine.get(item), b: theirs.get(item) }))
      .sort((x, y) => order(x) - order(y));
    return { shown: vote, columns, skipped: person.rated.length - rated.length };
  }, [vote]);
  if (error) return <Failure error={error}>Choose another neighbor.</Failure>;
  if (!value) return <Waiting label="Comparing" />;

  const { shown, columns, skipped } = value;
  const hasDislikes = data.hasStars || columns.some(({ a }) => a === false);
  return (
    <section>
      <h2>You and user {shown.id}, bit by bit</h2>
      {hasDislikes ? (
        <p>
          A rating above {likeAbove} is a <span class="like">like</span> and any other a{" "}
          <span class="dislike">dislike</span>, so a person is two rows of bits, with a column for
          each {data.films.noun}. An AND of two rows keeps what both have. Count what is left,
          divide by all that either of you rated, and you have the similarity called EJNR.
        </p>
      ) : (
        <p>
          A {data.words.person} is a row of bits, with a column for each {data.films.noun}. An AND
          of two rows keeps what both have. Count what is left, divide by all that either of you
          has, and you have the similarity called EJNR.
        </p>
      )}
      <Agreement
        names={["You", "They"]}
        columns={columns}
        had={hasDislikes ? undefined : data.words.had}
        ejnr={similarity === "ejnr" ? shown.similarity : undefined}
      />
      {skipped > 0 && (
        <p class="caption">
          Left out: {plural(skipped, data.films.noun)} that nobody else has{" "}
          {data.hasStars ? "rated" : data.words.had}.
        </p>
      )}
      {similarity !== "ejnr" && (
        <p class="caption">
          These neighbors were chosen by {SIMILARITIES[similarity]}, not by EJNR.
        </p>
      )}
    </section>
  );
}
