import { percent } from "../../lib/format";
import { mean } from "../../lib/math";
import { toStars } from "../../lib/stars";
import { type Picks, SHORTLIST } from "../../state/lineups";
import { listWithout, placeName } from "../../state/what-if";
import { useAnswer } from "../../ui/hooks";
import { starColumn } from "../../ui/Stars";
import { Failure, Waiting } from "../../ui/Status";
import { Table } from "../../ui/Table";

/** How a group's members put a pick where it is. */
export function Together({ picks, item }: { picks: Picks; item: string }) {
  const { data, model, people, options, list, strategy } = picks;
  const { value, error } = useAnswer(() => {
    const asked = people.map(async (person) => {
      const { novelty } = options;
      const [{ score, rating }, [best], own] = await Promise.all([
        model.explain(person.rated, item, { novelty }),
        model.recommend(person.rated, { novelty, count: 1 }),
        listWithout(picks, person),
      ]);
      const appeal = score / (best.score > 0 ? best.score : 1);
      return { name: person.name, appeal, rating, place: own.placeOf(item) };
    });
    return Promise.all(asked).then((rows) => ({ rows, picks, item }));
  }, [picks, item]);
  if (error) return <Failure error={error}>Choose the pick again.</Failure>;
  if (value?.picks !== picks || value.item !== item) return <Waiting label="Asking each of you" />;

  const { rows } = value;
  const place = list.findIndex((pick) => pick.item === item);
  const { rating } = list[place];
  const lowest = data.hasStars && rating !== undefined && toStars(rating, data.scale).toFixed(1);
  return (
    <section>
      <h2>No. {place + 1} for all of you</h2>
      <p>
        Its <strong>appeal</strong> to each of you is its score as a share of your best pick’s.{" "}
        {strategy === "average"
          ? `The list goes by the average, which here is ${percent(mean(rows.map((row) => row.appeal)))}.`
          : lowest
            ? `The ${SHORTLIST} that appeal most to their least keen member make a shortlist, which is then ordered by the lowest predicted rating. For this one it is ${lowest} stars.`
            : "The list goes by the lowest."}
      </p>
      <Table
        label="Each member’s view"
        rows={rows}
        columns={[
          { name: "Member", cell: (row) => row.name },
          { name: "Appeal", class: "number", cell: (row) => percent(row.appeal) },
          { name: "In their own list", class: "number", cell: (row) => placeName(row.place) },
          ...starColumn(data, "Predicted", (row: (typeof rows)[number]) => row),
        ]}
      />
    </section>
  );
}
