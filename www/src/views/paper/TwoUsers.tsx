import { engine } from "../../state/engine";
import { textSetting } from "../../state/url";
import { Agreement } from "../../ui/Agreement";
import { useAnswer } from "../../ui/hooks";
import { Failure } from "../../ui/Status";
import { Frame } from "./Frame";
import { figure4 } from "./published";

const NAMES: [string, string] = ["You", "They"];
const LIKE_ABOVE = 3;

/** In a link, a digit for each rating: "555502505530-052002055150". Zero stands for none. */
const linked = textSetting("fig4");
const toText = (users: number[][]) => users.map((stars) => stars.join("")).join("-");
const fromText = (text: string) =>
  /^[0-5]{12}-[0-5]{12}$/.test(text) ? text.split("-").map((row) => [...row].map(Number)) : figure4;

/** EJNR and JNR, as the engine computes them. */
async function similaritiesOf(users: number[][]) {
  if (users.some((stars) => !stars.some(Boolean))) return [0, 0];
  const rows = users.flatMap((stars, user) =>
    stars.flatMap((rating, item) => (rating ? { user, item, rating } : [])),
  );
  const ratings = await engine.loadRatings(rows, { scale: [1, 5] });
  const by = async (similarity: "ejnr" | "jnr") => {
    const options = { method: "user-knn", similarity, likeAbove: LIKE_ABOVE } as const;
    const model = await engine.Recommender.fit(ratings, options);
    return (await model.similarity(0, 1).finally(() => model.dispose())) ?? 0;
  };
  return Promise.all([by("ejnr"), by("jnr")]).finally(() => ratings.dispose());
}

/** The paper's Figure 4, with every rating editable. */
export function TwoUsers() {
  const users = fromText(linked.value);
  const { value: [ejnr, jnr] = [], error } = useAnswer(() => similaritiesOf(users), [linked.value]);
  const liked = (stars: number) => (stars ? stars > LIKE_ABOVE : undefined);
  const tone = (stars: number) => (stars ? (liked(stars) ? "like" : "dislike") : undefined);
  const show = (next: number[][]) => {
    linked.value = toText(next) === toText(figure4) ? "" : toText(next);
  };
  const change = (user: number, item: number) =>
    show(users.with(user, users[user].with(item, (users[user][item] + 1) % 6)));
  const [mine, theirs] = users;

  return (
    <Frame
      name="Figure 4"
      title="Two made-up people and twelve films. Press any rating to change it."
    >
      <div class="plane">
        {users.map((row, user) => (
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
        jnr={jnr}
        withJnr
      />
      {error !== undefined && <Failure error={error}>Reload the page.</Failure>}
      {users !== figure4 && (
        <button type="button" class="quiet" onClick={() => show(figure4)}>
          Back to the paper’s ratings
        </button>
      )}
    </Frame>
  );
}
