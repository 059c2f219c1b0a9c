// The script in the workbench's page.
import { render } from "preact";
import { onKey } from "../keys.js";
import { App } from "./app.js";

render(<App />, document.getElementById("root") as HTMLElement);
addEventListener("keydown", onKey);
