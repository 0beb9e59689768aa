import { count } from "../../lib/format";
import { audience } from "../../state/audience";
import { type Dataset, loading } from "../../state/dataset";
import { compare, mainLineup, secondLineup } from "../../state/lineups";
import { hrefOf } from "../../state/url";
import { Segments } from "../../ui/controls";
import { Waiting } from "../../ui/Status";
import { Alike, exemplarIn } from "./Alike";
import { Filters } from "./Filters";
import { Group } from "./Group";
import { PickList } from "./PickList";
import { Rate } from "./Rate";
import { Shoes } from "./Shoes";
import { YourRatings } from "./YourRatings";

const PANELS = { me: Rate, group: Group, user: Shoes };

export function ForYou({ data }: { data: Dataset }) {
  const Panel = PANELS[audience.value];
  const { headline, people, promise } = data.words;
  const exemplar = audience.value === "me" ? exemplarIn(data) : undefined;
  const comparing = compare.value === "yes" && !exemplar;
  return (
    <div class={comparing ? "for-you comparing" : "for-you"}>
      <header class="lede">
        <h1>
          {headline[0]} <span>{headline[1]}</span>
        </h1>
        <p>
          Your browser compares you with {count(data.ratings.summary.users)}{" "}
          {data.origin === "generated" && "generated "}
          {people}, {promise}. Nothing is sent anywhere.
        </p>
        {data.origin === "generated" && (
          <p class="note">
            These ratings and titles are generated. <a href={hrefOf("data")}>Open real ones</a>.
          </p>
        )}
        {loading.value && <Waiting {...loading.value} />}
      </header>

      <div class="side">
        <div class="asking">
          <Segments label="Whom to pick for" of={audience} />
          <Panel data={data} />
        </div>
        {audience.value === "me" && <YourRatings data={data} />}
      </div>

      <div class="answering">
        <Filters data={data} forPicks={!exemplar} />
        <div class="lists" tabIndex={-1}>
          {exemplar ? (
            <Alike key={exemplar.id} data={data} film={exemplar} />
          ) : (
            <PickList name="Recommendations" lineup={mainLineup} other={secondLineup} />
          )}
          {comparing && <PickList name="Comparison" lineup={secondLineup} other={mainLineup} />}
        </div>
      </div>
    </div>
  );
}
