import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { recall } from "../../state/history";
import { hrefOf, place } from "../../state/url";
import { claims } from "./published";

/** Where a link has just led. After Back or a reload, the reader's own position counts instead. */
const arrive = () => ({ at: recall("scroll") ? "" : place.peek() });
const arrival = signal(arrive());
addEventListener("hashchange", () => {
  arrival.value = arrive();
});

/** "Figures 9 to 11" is "figures-9-to-11" in links and in the names of files. */
export const slugOf = (name: string) => name.toLowerCase().replace("’", "").replaceAll(" ", "-");

interface Props {
  name: string;
  title: string;
  onVisible?(visible: boolean): void;
  children: ComponentChildren;
}

/** What every figure has: a caption, a link to it, and what the paper says beside what we found. */
export function Frame({ name, title, onVisible, children }: Props) {
  const frame = useRef<HTMLElement>(null);
  const slug = slugOf(name);
  useEffect(() => {
    if (arrival.value.at !== slug) return;
    frame.current?.scrollIntoView();
    frame.current?.focus({ preventScroll: true });
  }, [arrival.value]);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => onVisible?.(entries[entries.length - 1].isIntersecting),
      // A figure that only peeks in from below must not take the turn of the one being read.
      { rootMargin: "0px 0px -40%" },
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  return (
    <figure class="figure" ref={frame} aria-label={name} tabIndex={-1}>
      <figcaption>
        <span>
          <strong>{name}</strong> {title}
        </span>
        <a href={hrefOf("paper", slug)} aria-label={`Permalink to ${name}`}>
          Permalink
        </a>
      </figcaption>
      {claims
        .filter(({ figure }) => figure === name)
        .map(({ claim, publishedOn, verdict, finding, rerunOn }) => (
          <dl class="claim" key={claim}>
            <div>
              <dt>Published, on {publishedOn}</dt>
              <dd>{claim}</dd>
            </div>
            <div>
              <dt>Our verdict, on {rerunOn}</dt>
              <dd>
                <strong>{verdict}</strong> {finding}
              </dd>
            </div>
          </dl>
        ))}
      {children}
    </figure>
  );
}
