// The script in the page.
import { render } from "preact";
import { App } from "./app.js";
import type { PageData } from "./data.js";
import { onKey } from "./keys.js";

function unpack(base64: string): Promise<PageData> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function start(root: HTMLElement): Promise<void> {
  const data = await unpack(document.getElementById("data")?.textContent ?? "");
  root.replaceChildren();
  render(<App data={data} />, root);
  addEventListener("keydown", onKey);
}

start(document.getElementById("root") as HTMLElement).catch(() => {
  const notice = document.getElementById("static");
  if (notice)
    notice.textContent = "The conversations in this file could not be read. It may have been damaged in copying.";
});
