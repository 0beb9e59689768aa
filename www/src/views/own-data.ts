// These two are fetched as one, so that no request lies between a dropped file and its model.
import "../styles/data.css";
import "../styles/publish.css";

export { Data } from "./data/Data";
export { Publish } from "./publish/Publish";
