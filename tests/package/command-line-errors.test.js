// The command line rewords the package's advice phrase by phrase. Each refusal is provoked here, so
// that one whose wording changes does not go back to naming a JavaScript option unnoticed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { loadRatings, Recommender } from "ejnr";
import { explainFailure } from "../../dist/cli/failure.js";

const read = (text, options) => loadRatings(new Blob([text]), options);
const PAIRS = "user,item\na,x\nb,y\n";
const model = await Recommender.fit(await read(PAIRS));
const STARS = "a,x,1\nb,x,2\nc,x,3\nd,x,4\ne,x,5\n".repeat(400);

for (const [advice, refused] of [
  ["with --user-column and --item-column", () => read('{"wer":"a","was":"x"}\n')],
  ["or pass --no-header", () => read("Wer,Was,Wo,Wie,Warum\nanna,Tee,hier,so,darum\n")],
  ["as in --item-column 3", () => read("user,item,item\na,x,y\n")],
  ["give --user-column, --item-column", () => read(PAIRS, { columns: { user: "item" } })],
  ["no column is at place 9", () => read(PAIRS, { columns: { time: 8 } })],
  ["pass --user-column or --order-column", () => read("sku,title\nx,Tea\n")],
  ['rename those "id" and "title"', () => read(PAIRS, { catalog: new Blob(["a,b\nc,d\n"]) })],
  [
    "--count-column if it is a quantity or plays, as --rating-column if it is a verdict, or else pass --ignore rating",
    () => read("user,item,Note\na,x,4\n"),
  ],
  ["pass --ignore time", () => read("user,item,date\na,x,2024-01-31\nb,x,soon\n")],
  ["pass --header or --no-header", () => read("Wer,Was\nanna,Tee\nben,Tee\nanna,Brot\n")],
  ["pass it as --delimiter", () => read("a~x\nb~y\n")],
  ["pass --day-first or --month-first", () => read("user,item,date\na,x,01/02/2024\n")],
  ["--month-first says", () => read("user,item,date\na,x,13/02/2024\n", { dayFirst: false })],
  ["pass --missing skip or --missing like", () => read("user,item,rating\na,x,4\nb,x,NA\n")],
  ["rows out, pass --missing skip", () => read("user,item,rating\na,x,4\nb,,3\n")],
  ["--unrated=99; if it is one, pass --scale", () => read(`user,item,rating\n${STARS}f,x,99\n`)],
  ["--scale must be LOW,HIGH", () => read(PAIRS, { scale: [5, 1] })],
  ["--delimiter must be", () => read(PAIRS, { delimiter: "ab" })],
  ["no orders, plays or ratings", () => read("")],
  ["Give a --catalog, whose", () => model.publish()],
  ["pass --epsilon inf", () => model.publish()],
  ["--epsilon must be from 0.01 to 100, or inf", () => model.publish({ epsilon: 0 })],
  ["--delta must be", () => model.publish({ delta: 1 })],
  ["--min-support asks for", () => model.publish({ epsilon: Infinity })],
  ["--novelty must be", () => model.recommend([], { novelty: 2 })],
  ['"dayFirst" in column 3', () => read("user,item,date\na,x,2024-01-31\nb,x,dayFirst\n")],
]) {
  test(`a refusal says: ${advice}`, () =>
    assert.rejects(
      async () => refused(),
      (error) => {
        const { text } = explainFailure(error);
        assert.ok(text.includes(advice), text);
        assert.doesNotMatch(text, /columns\.\w|in columns|option|[ (]set \w+ to|loadRatings/);
        return true;
      },
    ));
}
