import { Recommender } from "ejnr";
import bytes from "./model.ejnr";

export default {
  fetch: () =>
    Recommender.load(bytes).catch((error) => new Response(`${error.code}: ${error.message}`)),
};
