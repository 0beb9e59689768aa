// The guide's Cloudflare Worker.
import { configure, Recommender } from "ejnr";
import wasm from "ejnr/simd.wasm";
import bytes from "./model.ejnr";

configure({ build: "simd", wasm });
let model;

export default {
  async fetch(request) {
    model ??= await Recommender.load(bytes);
    const items = new URL(request.url).searchParams.getAll("item");
    return Response.json(model.recommend(items.map((item) => ({ item }))));
  },
};
