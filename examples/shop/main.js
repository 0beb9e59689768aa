import { Recommender } from "ejnr";

const [model, products] = await Promise.all([
  fetch("model.ejnr").then(async (response) => Recommender.load(await response.arrayBuffer())),
  fetch("products.json").then((response) => response.json()),
]);
const titles = new Map(products.map(({ id, title }) => [id, title]));
const [basket, picks] = [document.querySelector("form"), document.querySelector("ol")];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showPicks() {
  const profile = new FormData(basket).getAll("item").map((item) => ({ item }));
  const best = model.recommend(profile, { count: 3 });
  picks.replaceChildren(...best.map(({ item }) => element("li", {}, titles.get(item))));
}

for (const { id, title } of products) {
  const box = element("input", { type: "checkbox", name: "item", value: id });
  basket.append(element("div", {}, element("label", {}, box, title)));
}
basket.addEventListener("change", showPicks);
showPicks();
