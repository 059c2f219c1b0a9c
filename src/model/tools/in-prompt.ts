import type { ProviderRequest } from "../request.js";

/** A list of tools, or a way to write a call or an edit that the agent could parse out of the answer. */
const OF_TOOLS =
  /(available|following|these) (tools|functions|commands|actions)|\b(tools|functions|commands|actions):|tool[_-]?(call|use|name)|function[_-]?call|<\/?(tool|function|invoke)|<(path|command)>|"(name|tool|action|command|arguments|parameters)" ?:|^#+ .{0,20}tool|^action( input)?:|```|<{5} SEARCH/im;

/** Whether an agent that offers no tools may describe them to its model in words. */
export const describesTools = ({ messages }: ProviderRequest): boolean =>
  messages.some(({ parts }) => parts.some(({ text = "" }) => OF_TOOLS.test(text)));
