// Catalogs file "The Celebration" as "Celebration, The (Festen)".

const ARTICLE_LAST = /^(.+?), (The|An?|L[ae]s?|Los|El|Il|Das|Der|Die|L')(?=$|: )/;
const ARTICLE_FIRST = /^(The|An?) /;

const articleFirst = (name: string) =>
  name.replace(ARTICLE_LAST, (_, rest, article) => `${article} ${rest}`.replace(/^L' /, "L'"));

/** Only a film's brackets hold another name for it. A product's, which has no year, may hold its size. */
export const readable = (title: string, year?: number) =>
  year ? articleFirst(title.replace(/(.) \(.*\)$/, "$1")) : title;

/** Each name within a title, as filed, as spoken, and without its article. */
export const namesOf = (title: string) =>
  title
    .split(/ \((?:a\.k\.a\. )?/)
    .map((name) => name.replace(/\)$/, ""))
    .flatMap((name) => [name, articleFirst(name), articleFirst(name).replace(ARTICLE_FIRST, "")]);
