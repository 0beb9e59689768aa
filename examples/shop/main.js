import { Recommender } from "ejnr";

/** @type {[Recommender, import("ejnr").Item[]]} */
const [model, products] = await Promise.all([
  fetch("model.ejnr").then(async (response) => Recommender.load(await response.arrayBuffer())),
  fetch("products.json").then((response) => response.json()),
]);
const titles = new Map(products.map(({ id, title }) => [id, title]));
const [basket] = document.forms;

/** @type {(tag: string, properties: object, ...children: Node[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showPicks() {
  const profile = new FormData(basket).getAll("item").map((item) => ({ item: String(item) }));
  const picks = model.recommend(profile, { count: 3 });
  const entries = picks.map(({ item }) => element("li", { textContent: titles.get(item) }));
  document.querySelector("ol")?.replaceChildren(...entries);
}

for (const { id, title } of products) {
  const box = element("input", { type: "checkbox", name: "item", value: id });
  basket.append(element("div", {}, element("label", {}, box, new Text(title))));
}
basket.addEventListener("change", showPicks);
showPicks();
