import { useSignal } from "@preact/signals";
import { engine } from "../../state/engine";
import { Agreement } from "../../ui/Agreement";
import { useAnswer } from "../../ui/hooks";
import { Failure } from "../../ui/Status";
import { FIGURE_4 } from "./published";

const NAMES: [string, string] = ["You", "They"];
const LIKE_ABOVE = 3;

async function similarityOf(users: number[][]) {
  if (users.some((stars) => !stars.some(Boolean))) return 0;
  const rows = users.flatMap((stars, user) =>
    stars.flatMap((rating, item) => (rating ? { user, item, rating } : [])),
  );
  const ratings = await engine.loadRatings(rows, { scale: [1, 5] });
  const model = await engine.Recommender.fit(ratings, {
    method: "user-knn",
    likeAbove: LIKE_ABOVE,
  });
  const similarity = await model.similarity(0, 1);
  await Promise.all([model.dispose(), ratings.dispose()]);
  return similarity ?? 0;
}

/** The paper's Figure 4, with every rating editable. Zero stands for no rating. */
export function TwoUsers() {
  const users = useSignal(FIGURE_4);
  const { value: ejnr, error } = useAnswer(() => similarityOf(users.value), [users.value]);
  const liked = (stars: number) => (stars ? stars > LIKE_ABOVE : undefined);
  const tone = (stars: number) => (stars ? (liked(stars) ? "like" : "dislike") : undefined);
  const change = (user: number, item: number) => {
    users.value = users.value.with(
      user,
      users.value[user].with(item, (users.value[user][item] + 1) % 6),
    );
  };
  const [mine, theirs] = users.value;

  return (
    <figure class="figure" aria-label="Figure 4">
      <figcaption>
        <strong>Figure 4</strong> Two people and twelve films. Press any rating to change it.
      </figcaption>
      <div class="plane">
        {users.value.map((row, user) => (
          <div class="strip editable" key={NAMES[user]}>
            <span>{NAMES[user]} gave</span>
            <div>
              {row.map((stars, item) => (
                <button
                  key={item}
                  type="button"
                  class={tone(stars)}
                  aria-label={`${NAMES[user]} gave film ${item + 1}: ${stars || "no rating"}`}
                  onClick={() => change(user, item)}
                >
                  {stars || ""}
                </button>
              ))}
            </div>
          </div>
        ))}
      </div>
      <Agreement
        names={NAMES}
        columns={mine.map((stars, item) => ({
          name: `film ${item + 1}`,
          a: liked(stars),
          b: liked(theirs[item]),
        }))}
        ejnr={ejnr}
      />
      {error !== undefined && <Failure error={error}>Reload the page.</Failure>}
      {users.value !== FIGURE_4 && (
        <button
          type="button"
          class="quiet"
          onClick={() => {
            users.value = FIGURE_4;
          }}
        >
          Back to the paper’s ratings
        </button>
      )}
    </figure>
  );
}
