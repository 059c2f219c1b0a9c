// From the types of openai, and the errors in sdcb/chats#132, openai/openai-go#43 and aaif-goose/goose-mobile#20.
import { missingField, OPENAI_SCHEMA_FLAWS, rootIsNoObject, wrongNames, wrongSchemas } from "../declarations.js";
import { emptyMessage, flawAt, wrongArguments, wrongContent, wrongIds } from "../flaws.js";
import { merged, named, type PlacedMessage, partsIn } from "../history.js";
import { roundsOf, unpaired } from "../pairing.js";
import type { Flaw, MessageSubject, Provider } from "../types.js";

const LONGEST_CALL_ID = 40;
const UNANSWERED = "must be followed by tool messages responding to each 'tool_call_id'";

/** For each fact: the parameter, what it needs, and the words of the error. */
const STRAY_PARAMETERS: Record<string, [string, string, string?]> = {
  streamOptionsAlone: ["stream_options", "stream: true"],
  toolChoiceAlone: ["tool_choice", "tools", "'tool_choice' is only allowed when 'tools' are specified"],
};

/** The deprecated `function_call` and its result have no ids, and rules of their own. */
const modern = (history: PlacedMessage[]): PlacedMessage[] => history.filter(({ form }) => !form.legacy);

function contentFlaw(message: PlacedMessage): Flaw<MessageSubject> | [] {
  const { form, role, place } = message;
  if (form.emptyCalls) return flawAt(message, "empty-call-list", `${place} has \`tool_calls: []\``);
  if (!form.content || (form.content === "absent" && form.speaksOtherwise)) return [];
  const isEmpty = form.content === "absent" || form.content === "empty-list";
  return isEmpty && role !== "tool" && message.parts.every(({ kind }) => kind !== "call")
    ? emptyMessage(message)
    : wrongContent(message);
}

export const openAiChat: Provider = {
  name: "OpenAI",
  list: "messages",
  words: {
    "unanswered-call": UNANSWERED,
    "misplaced-result": UNANSWERED,
    "mismatched-id": UNANSWERED,
    "orphan-result": "must be a response to a preceeding message with 'tool_calls'",
    "empty-call-list": "empty array. Expected an array with minimum length 1",
    "long-call-id": "Expected a string with maximum length 40",
  },
  pairing: ({ history }) => unpaired(roundsOf(merged(modern(history), "tool"))),
  messageForm: ({ history }) => [
    ...modern(history).flatMap(contentFlaw),
    ...wrongIds(modern(history)),
    ...wrongArguments(partsIn(history, "call"), "a string"),
  ],
  requestForm: (sent) => [
    ...missingField(sent),
    ...Object.entries(STRAY_PARAMETERS)
      .filter(([fact]) => sent.form?.[fact])
      .map(([, [place, needed, words]]) =>
        flawAt({ place }, "stray-parameter", `\`${place}\` is sent without \`${needed}\``, { words }),
      ),
    // The reference says 64, but the Responses API takes 128.
    ...wrongNames(sent.tools, /^[a-zA-Z0-9_-]{1,128}$/),
    ...wrongSchemas(sent.tools, {
      rootType: [rootIsNoObject, "schema must be a JSON Schema of 'type: \"object\"'"],
      ...OPENAI_SCHEMA_FLAWS,
    }),
    ...partsIn(sent.history, "call")
      .filter(({ id = "" }) => id.length > LONGEST_CALL_ID)
      .map((call) =>
        flawAt(call, "long-call-id", `the id of ${named(call)} is over ${LONGEST_CALL_ID} characters long`),
      ),
  ],
};
