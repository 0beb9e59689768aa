import { render } from "preact";
import { App } from "./App";
import { openFirstDataset } from "./state/dataset";
import "./styles/index.css";

openFirstDataset();
render(<App />, document.getElementById("app") as HTMLElement);
