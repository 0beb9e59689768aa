// Makes up a year of orders, in the place of a real shop's export. Nobody in them exists.
import { writeFileSync } from "node:fs";

const CUSTOMERS = 12_000;
const DAY = 86_400_000;
const START = Date.UTC(2025, 0, 1);

/** Pastimes: the products that go together, best sellers first. Those with a star get used up. */
const PASTIMES = [
  "COF-01* COF-04* COF-03 COF-02* COF-05 COF-06 BAK-11",
  "BAK-01* BAK-03 BAK-04 BAK-02* BAK-05 BAK-06 BAK-11 PAN-11*",
  "TEA-08* TEA-07* TEA-10 TEA-09 TEA-12*",
  "PAN-01* PAN-02* PAN-03* PAN-05 PAN-04* PAN-12 PAN-11* GAR-01*",
  "TEA-01* TEA-06 TEA-02* TEA-09",
  "COF-07* COF-08 COF-09 COF-10 COF-06",
  "GAR-02* GAR-01* GAR-03* GAR-04 GAR-05 GAR-06",
  "DSK-02 DSK-03* DSK-01* DSK-04* DSK-05 DSK-06",
  "HOM-01* HOM-02 HOM-03* HOM-04 HOM-05",
  "PAN-08* PAN-06* PAN-07* PAN-09* PAN-10",
  "BAK-08* BAK-07* BAK-09 BAK-10 BAK-12 BAK-11",
  "TEA-03* TEA-04 TEA-05 COF-09",
  "HOM-07* HOM-09* HOM-08 HOM-10 TEA-11* HOM-06",
  "OUT-03 OUT-04* OUT-02 OUT-05 OUT-06 OUT-01",
  "DSK-07 DSK-08 DSK-09* DSK-12* DSK-10* DSK-11",
  "OUT-07* OUT-08* OUT-09* OUT-10 OUT-01 OUT-11",
  "GAR-10 GAR-11* GAR-12 OUT-12",
  "GAR-07* GAR-08 GAR-09 GAR-04 GAR-06",
  "HOM-12* HOM-11* HOM-08",
  "COF-11* COF-12 TEA-10",
].map((products) => products.split(" "));

let seed = 1;
/** Park and Miller's generator, so that every run writes the same file. */
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** @type {<T>(list: T[], skew?: number) => T} A skew above 1 favors the first entries. */
const draw = (list, skew = 1) => list[Math.floor(list.length * random() ** skew)];

const lines = ["order_id,customer_id,date,sku,quantity"];
let order = 0;
for (let customer = 1; customer <= CUSTOMERS; customer++) {
  const pastimes = [draw(PASTIMES, 1.3), draw(PASTIMES, 1.3)];
  const id = random() < 0.15 ? "" : `C${customer}`;
  const owned = new Set();
  for (let day = 365 * random(); day < 365; day += 20 + 60 * random()) {
    const wanted = draw(pastimes, 2).filter((_, place) => random() < 0.75 - 0.07 * place);
    if (random() < 0.25) wanted.push(draw(draw(PASTIMES)));
    const date = new Date(START + day * DAY).toISOString();
    order++;
    for (const product of new Set(wanted)) {
      if (owned.has(product)) continue;
      if (!product.endsWith("*")) owned.add(product);
      const quantity = product.endsWith("*") && random() < 0.2 ? 2 : 1;
      lines.push([order, id, date, product.replace("*", ""), quantity].join());
    }
    if (id === "" || random() < 0.35) break;
  }
}
writeFileSync("orders.csv", `${lines.join("\n")}\n`);
console.log(`Wrote ${lines.length - 1} generated rows to orders.csv`);
