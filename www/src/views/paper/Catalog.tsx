import type { Dataset } from "../../state/dataset";
import { hrefOf } from "../../state/url";
import { wholeCatalog } from "./experiments";
import { Figure } from "./Figure";
import { Paired } from "./Paired";

export function Catalog({ data }: { data: Dataset }) {
  return (
    <section>
      <h2>What the test hides</h2>
      <p>
        Every list so far was drawn from a person’s hidden ratings: a handful of films that they are
        known to have watched. A real recommender has no such shortlist. It must choose from the
        whole catalog, where ranking by predicted rating, as the paper does, fills the top with
        obscure films that a single neighbor gave five stars.
      </p>
      <Figure
        data={data}
        name="Our test"
        title="nDCG of ten picks, with the shortlist and without it. Longer is better."
        experiment={wholeCatalog()}
        csv={(results) =>
          results.map(({ label, ranking, count, precision, recall, ndcg }) => ({
            method: label,
            ranking,
            listLength: count,
            precision,
            recall,
            ndcg,
          }))
        }
      >
        {(results) => (
          <Paired
            label="Ranking held-out items against ranking the catalog"
            names={["Hidden films only", "Whole catalog"]}
            rows={results}
            size={({ ndcg = 0 }) => ndcg}
            show={({ ndcg }) => ndcg?.toFixed(3) ?? "–"}
          />
        )}
      </Figure>
      <p>
        The cure keeps the similarity and changes the ranking: add the neighbors’ votes up instead
        of averaging them, so that many voices beat one. That, blended with the same idea turned on
        its side, is what makes the picks under <a href={hrefOf("for-you")}>For you</a>.
      </p>
    </section>
  );
}
