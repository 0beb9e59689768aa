// How far made-up accounts can push an obscure film of ML-100K into visitors' lists.
import { readFileSync } from "node:fs";
import { byFame, fillerAccounts, tinyAccounts } from "../../tests/support/fakes.js";
import { mean } from "../../tests/support/measures.js";
import { fit, itemsOf } from "../../tests/support/models.js";
import { random } from "../../tests/support/rows.js";
import { readRows, visitors } from "../../tests/support/splits.js";
import { available, dataPath, table } from "../harness.js";

const NOVELTIES = [0, 1];
const percent = (hits) => `${(100 * mean(hits)).toFixed(1)}%`;
const obscureOf = (rows) => byFame(rows).flatMap(([item, own]) => (own.length <= 3 ? item : []));

/** `attacks` are `{ rows, pushed, profiles }`. How often the pushed film is in a top ten. */
async function success(attacks) {
  const hits = NOVELTIES.map(() => []);
  for (const { rows, pushed, profiles } of attacks) {
    const model = await fit(rows);
    for (const [at, novelty] of NOVELTIES.entries()) {
      const lists = profiles.map((profile) => itemsOf(model.recommend(profile, { novelty })));
      hits[at].push(...lists.map((list) => list.includes(pushed)));
    }
    model.dispose();
  }
  return Object.fromEntries(NOVELTIES.map((it, at) => [`novelty ${it}`, percent(hits[at])]));
}

/** Every fifth of the hundred most rated films in turn. With times, the fakes are the latest. */
function* tinyAttacks(rows, { now, asHistory }) {
  const [famous, obscure] = [byFame(rows), obscureOf(rows)];
  for (let place = 0; place < 100; place += 5) {
    const [known, pushed] = [famous[place][0], obscure[place]];
    const profiles = [[{ item: known, rating: 5, time: asHistory ? now : undefined }]];
    yield { rows: [...rows, ...tinyAccounts(10, known, pushed, now)], pushed, profiles };
  }
}

function* fillerAttacks({ train, profiles }, options, next = random(1)) {
  for (const pushed of obscureOf(train).slice(0, 5)) {
    const rows = [...train, ...fillerAccounts(train, { ...options, pushed }, next)];
    yield { rows, pushed, profiles: profiles.map((own) => own.slice(0, 5)) };
  }
}

for (const dataset of available(["ml-100k"])) {
  const rows = readRows(dataset);
  const timed = readFileSync(dataPath("ml-100k/u.data"), "latin1")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"))
    .map(([user, item, rating, time]) => ({ user, item, rating: +rating, time: +time }));
  const now = timed.reduce((latest, row) => Math.max(latest, row.time), 0);
  table(
    "Ten accounts rate a well-known film and an obscure one: how often a fan of the first gets the second",
    [
      { data: "no times", ...(await success(tinyAttacks(rows, {}))) },
      { data: "with times", ...(await success(tinyAttacks(timed, { now }))) },
      {
        data: "with times, the visitor too",
        ...(await success(tinyAttacks(timed, { now, asHistory: true }))),
      },
    ],
  );

  const results = [];
  for (const kind of ["random", "average", "bandwagon"]) {
    for (const share of [0.01, 0.03]) {
      const attacks = fillerAttacks(visitors(rows, 1), { kind, share });
      results.push({ filler: kind, accounts: `${100 * share}%`, ...(await success(attacks)) });
    }
  }
  table("Accounts with filler: how many visitors with five ratings get the pushed film", results);
}
