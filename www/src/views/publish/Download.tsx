import { download } from "../../lib/download";
import { count, percent, plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { hrefOf } from "../../state/url";
import type { Release } from "./work";

const FILE = "model.ejnr";

const serving = (items: string[]) => `import { Recommender } from "ejnr";

const response = await fetch("${FILE}");
const model = await Recommender.load(await response.arrayBuffer());
const had = [${items.map((item) => JSON.stringify(item)).join(", ")}];
const picks = model.recommend(had.map((item) => ({ item })));`;

interface Props {
  data: Dataset;
  release?: Release;
  items: string[];
}

export function Download({ data, release, items }: Props) {
  return (
    <>
      <p>Put the file beside your page, and these lines in it. They give the picks above.</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section class="code" aria-label="The lines that serve it" tabIndex={0}>
        <pre>{serving(items)}</pre>
      </section>
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={!release}
          onClick={() =>
            release && download(FILE, release.bytes as BlobPart, "application/octet-stream")
          }
        >
          Download {FILE}
        </button>
        {release && <span class="note">{count(Math.ceil(release.bytes.length / 1000))} KB</span>}
      </div>
      <div class="terms">{release && <Terms data={data} {...release} />}</div>
    </>
  );
}

function Terms({ data, epsilon, leftOut }: Release & { data: Dataset }) {
  const { person, people, had } = data.words;
  const { catalog } = data.ratings.summary;
  return (
    <>
      {epsilon === Infinity ? (
        <p class="failure">This file protects nobody. Ship it only if the data is public anyway.</p>
      ) : (
        <p class="caption">
          It is differentially private for each {person}, at epsilon {epsilon} and a delta of one in
          ten million. Every further file that you give out adds to that, so publish seldom.{" "}
          {catalog > 0 && "The list of titles counts as public, and is in it whole."}
        </p>
      )}
      {leftOut.items.length > 0 && (
        <p class="caption">
          It leaves out {plural(leftOut.items.length, data.films.noun)} that too few {people} {had},
          or {percent(leftOut.share)} of the data. To keep them, add a public list of titles under{" "}
          <a href={hrefOf("data")}>Data</a>.
        </p>
      )}
    </>
  );
}
