// Runs in Node, and gives what is read with scripts off.
import { renderToString } from "preact-render-to-string";
import type { Overview } from "./data.js";
import { OverviewPage, titleOf } from "./overview/page.js";

export function renderStatic(overview: Overview): { title: string; body: string } {
  return {
    title: renderToString(<title>{titleOf(overview)}</title>),
    body: renderToString(
      <OverviewPage overview={overview} filters={{}}>
        <p id="static" class="dim">
          The conversations and the search need this page's script, which is not running.
        </p>
      </OverviewPage>,
    ),
  };
}
