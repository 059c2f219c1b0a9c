import { Numbering } from "../../support/lists.js";
import type { Copied, MessageOutline, RequestOutline, ToolOutline } from "../../trace/outline.js";
import type { Sent } from "./viewer/data.js";

/** Holds once what requests have in common. Unlike a trace's chains, it lets any request be left out. */
export class OutlinePool {
  readonly messages = new Numbering<MessageOutline>();
  readonly toolLists = new Numbering<ToolOutline[]>();

  add({ model, tools, messages, promptAt, form }: RequestOutline): Sent {
    const runs: Copied[] = [];
    for (const message of messages) {
      const [number, run] = [this.messages.of(message), runs.at(-1)];
      if (run && run[0] + run[1] === number) run[1]++;
      else runs.push([number, 1]);
    }
    return { model, toolList: this.toolLists.of(tools), messages: runs, promptAt, form };
  }
}
