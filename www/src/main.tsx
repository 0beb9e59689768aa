import { render } from "preact";
import { App } from "./App";
import { openFirstDataset } from "./state/dataset";
import "./styles/index.css";
import { ignoreDoublePresses } from "./ui/double-press";
import { keepScrollPositions } from "./ui/scroll";

ignoreDoublePresses();
keepScrollPositions();
openFirstDataset();
render(<App />, document.getElementById("app") as HTMLElement);
