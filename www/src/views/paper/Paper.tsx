import "../../styles/paper.css";
import type { Dataset } from "../../state/dataset";
import { hrefOf } from "../../state/url";
import { NumberField } from "../../ui/controls";
import { Accuracy } from "./Accuracy";
import { Catalog } from "./Catalog";
import { repeats, runs, sample, seed } from "./experiments";
import { Idea } from "./Idea";
import { Speed } from "./Speed";
import { TwoUsers } from "./TwoUsers";

export function Paper({ data }: { data: Dataset }) {
  return (
    <article class="article paper">
      <header class="lede">
        <h1>Taste, in two rows of bits</h1>
        <p>
          In 2018, Zhu, Hurtado, Bobadilla and Ortega{" "}
          <a href="https://doi.org/10.1109/ACCESS.2018.2868464">proposed</a> a way to compare people
          that is little more than counting. This is their argument in our words, with their
          experiments run again in your browser.
        </p>
      </header>

      <section>
        <h2>Who is like you?</h2>
        <p>
          To guess what you will think of a film, ask the people who have agreed with you before.
          That is <strong>collaborative filtering</strong>, and it needs to know nothing about
          films. It needs only a number for how alike two people are, and it needs that number
          millions of times.
        </p>
        <p>
          The paper’s number, <strong>EJNR</strong>, forgets the stars. Four or five is a{" "}
          <span class="like">like</span>; anything less is a <span class="dislike">dislike</span>.
          Of all the films that either of you has rated, on what share do you agree? With a bit for
          each film, a processor answers that for 64 or 128 films in a step. Its forerunner,{" "}
          <strong>JNR</strong>, also takes a point off for each disagreement.
        </p>
        <TwoUsers />
      </section>

      <aside class="callout" aria-label="Settings">
        <p>
          The figures below keep the paper’s numbering, and run on <strong>{data.title}</strong> as
          you reach them. Each opens with what was published, and our verdict from full reruns. To
          compare like with like, open MovieLens 100K or 1M (ML-100K, ML-1M) under{" "}
          <a href={hrefOf("data")}>Data</a>. Every setting is in the address, so a figure’s link
          reruns what you see.
        </p>
        <div class="controls">
          <NumberField label="Random splits" of={repeats} />
          <NumberField label="People tested" of={sample} />
          <NumberField label="Timed runs" of={runs} />
          <NumberField label="Seed" of={seed} />
        </div>
      </aside>

      <Idea data={data} />
      <Speed data={data} />
      <Accuracy data={data} />
      <Catalog data={data} />
    </article>
  );
}
