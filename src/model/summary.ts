// The answer to a request for a summary. Agents turn down one that is too short, or that lacks the tags they asked for.

const TAG = /<((?:\w{1,20}_)?(?:summary|snapshot))>/i;

/** It quotes nothing, since an agent may show it, and a quoted prompt or answer would pass for an echo. */
const SUMMARY = `## Goal
The user has sent a number of short requests in this session, some of them with long logs pasted in.

## Progress
Each earlier request has had its answer, and nothing in them is left open. No file has been changed on purpose, and no command is still running. The logs held only routine entries, and need not be read again.

## Decisions
Answers are to be brief. Tools are used only where a request calls for them, and the user is asked first where that is the rule.

## Next step
Answer the user's latest request, if it has had no answer yet, and then wait for the next one.`;

/** `texts` are the request's, of which the latest to show a tag for a summary decides. */
export function summaryFor(texts: string[], mark: string): string {
  const tag = texts.map((text) => TAG.exec(text)?.[1]).findLast(Boolean);
  return tag ? `<${tag}>\n${SUMMARY} ${mark}\n</${tag}>` : `${SUMMARY} ${mark}`;
}
