import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { listed, plural } from "../../lib/format";
import type { Dataset } from "../../state/dataset";
import { engine } from "../../state/engine";
import { useAnswer } from "../../ui/hooks";
import { Failure, Waiting } from "../../ui/Status";
import { Title } from "../../ui/Title";
import type { Release } from "./work";

interface Props {
  data: Dataset;
  release?: Release;
  /** What the imagined visitor has. It is no part of any profile. */
  items: string[];
  onChange(items: string[]): void;
  /** What stands in for the picks until there is a file. */
  children: ComponentChildren;
}

export function TryIt({ data, release, items, onChange, children }: Props) {
  const { films } = data;
  const [query, setQuery] = useState("");
  const found = useMemo(() => (query.trim() ? films.search(query) : undefined), [films, query]);
  useEffect(() => void films.prepareSearch(), [films]);
  const search = useRef<HTMLInputElement>(null);
  const change = (next: string[]) => {
    onChange(next);
    setQuery("");
    // The pressed button goes with its row.
    search.current?.focus({ preventScroll: true });
  };
  const row = (id: string, verb: string, next: string[]) => (
    <li key={id}>
      <Title film={films.get(id)} />
      <button
        type="button"
        class="quiet"
        aria-label={`${verb} ${films.get(id).title}`}
        onClick={() => change(next)}
      >
        {verb}
      </button>
    </li>
  );
  const others = (id: string) => items.filter((item) => item !== id);
  return (
    <div class="try-it">
      <div>
        <h3>A visitor has</h3>
        <ul class="rows" aria-label="A visitor has">
          {items.map((id) => row(id, "Remove", others(id)))}
        </ul>
        <input
          ref={search}
          type="search"
          aria-label="Search titles"
          placeholder={`Add one of ${plural(films.all.length, films.noun)}`}
          maxLength={100}
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <ul class="rows" aria-label="Search results">
          {found?.slice(0, 4).map(({ id }) => row(id, "Add", [...others(id), id]))}
        </ul>
        <p class="note" role="status">
          {found?.length === 0 && "Nothing matches. Try fewer words."}
        </p>
      </div>
      <div class="file-picks">
        <h3>The file picks</h3>
        {release ? <Picks data={data} release={release} items={items} /> : children}
      </div>
    </div>
  );
}

function Picks({ data, release, items }: Required<Pick<Props, "data" | "release" | "items">>) {
  const { films } = data;
  const { value, error } = useAnswer(async () => {
    const model = await engine.Recommender.load(release.bytes);
    const profile = items.map((item) => ({ item }));
    const [list, unknown] = await Promise.all([
      model.recommend(profile, { count: 6 }),
      model.unknownItems(profile),
    ]).finally(() => model.dispose());
    return { list, unknown };
  }, [release, items]);
  if (error) return <Failure error={error}>Move epsilon to try another file.</Failure>;
  if (!value) return <Waiting label="Asking the file" />;
  return (
    <>
      <ol class="rows" aria-label="The file’s picks">
        {value.list.map(({ item, source }) => (
          <li key={item}>
            <Title film={films.get(item)} />
            {source === "popular" && <span class="note">popular</span>}
          </li>
        ))}
      </ol>
      {value.unknown.length > 0 && (
        <p class="note">
          The file does not name {listed(value.unknown.map((id) => films.get(id).title))}, as too
          few {data.words.people} {data.words.had} {value.unknown.length > 1 ? "them" : "it"}.
        </p>
      )}
    </>
  );
}
