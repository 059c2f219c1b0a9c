// From the types of @google/genai, and the errors in vertesia/llumiverse#620, langchain-ai/langchain#27799,
// google-gemini/gemini-cli#11814 and ADORSYS-GIS/ai-helm#75.
import { counted } from "../../../support/text.js";
import { duplicateTools, missingField, unknownRoles, wrongNames, wrongSchemas } from "../declarations.js";
import { emptyMessage, flawAt, wrongArguments } from "../flaws.js";
import { merged, named, type PlacedMessage, type PlacedPart, partsIn, shapeInWords } from "../history.js";
import { orphanResult, pairingFlaw, unansweredCall } from "../pairing.js";
import type { Check, Flaw, MessageSubject, PairingSubject, Provider, SignatureSubject } from "../types.js";

const FIRST_VERSION_TO_SIGN = 3;
const COUNTS_DIFFER = "the number of function response parts is equal to the number of function call parts";
/** What Google lets a client send in place of a signature. One that holds it as bytes sends it as base64. */
const STAND_INS = ["skip_thought_signature_validator", "context_engineering_is_the_way_to_go"].flatMap((word) => [
  word,
  btoa(word),
]);

/** Clients keep a streamed reply as several contents, and the API takes that. */
const turnsOf = (history: PlacedMessage[]): PlacedMessage[] => merged(history, "assistant");

/** A turn that has calls, and those after it up to the next. The first may have no calls. */
function stretchesOf(turns: PlacedMessage[]): { calls: PlacedPart[]; after: PlacedMessage[] }[] {
  const stretches = [{ calls: [] as PlacedPart[], after: [] as PlacedMessage[] }];
  for (const turn of turns) {
    const calls = partsIn([turn], "call");
    if (calls.length > 0) stretches.push({ calls, after: [] });
    else stretches.at(-1)?.after.push(turn);
  }
  return stretches;
}

/** Gemini pairs by number, since calls need not have ids. */
function countFlaw(calls: PlacedPart[], after: PlacedMessage[]): Flaw<PairingSubject> | [] {
  const [inPlace, all] = [partsIn([after[0]], "result"), partsIn(after, "result")];
  const [call, late, extra] = [calls[0], all[inPlace.length], all[calls.length]];
  if (call && extra && !late) {
    const what = `${extra.place} has ${counted(all.length, "result")} for ${counted(calls.length, "call")}`;
    return { ...pairingFlaw(extra, "orphan-result", what), words: COUNTS_DIFFER };
  }
  if (extra) return orphanResult(extra);
  if (call && late && all.length === calls.length)
    return pairingFlaw(call, "misplaced-result", `${named(late)} is not in the one turn that follows its call`);
  const answered = new Set(all.map(({ id, name }) => id ?? name));
  const unanswered = calls.find(({ id, name }) => !answered.has(id) && !answered.has(name)) ?? calls.at(-1);
  return unanswered && all.length < calls.length ? unansweredCall(unanswered) : [];
}

const pairing: Check<PairingSubject> = ({ history, form }) => {
  const turns = turnsOf(history);
  // A cache may hold the start of the history.
  const stretches = stretchesOf(turns).slice(form?.partial ? 1 : 0);
  const opening = form?.partial ? [] : partsIn([turns[0]], "call").slice(0, 1);
  return [
    ...opening.map((call) => pairingFlaw(call, "misplaced-call", `${named(call)} has no turn of the user's before it`)),
    ...stretches.flatMap(({ calls, after }) => countFlaw(calls, after)),
  ];
};

function resultFlaw(result: PlacedPart): Flaw<MessageSubject> | [] {
  const shape = result.form?.response;
  if (!result.name) return flawAt(result, "nameless-result", `${named(result)} has no \`name\``);
  if (!shape) return [];
  return flawAt(
    result,
    "content-type",
    `the \`response\` of ${named(result)} is ${shapeInWords(shape)}, not an object`,
  );
}

/** Only the first call of each step since the user last spoke is looked at. */
const signatures: Check<SignatureSubject> = ({ history, model, served }) => {
  if (!(Number(/gemini-(\d+)/i.exec(model)?.[1]) >= FIRST_VERSION_TO_SIGN)) return [];
  const turns = turnsOf(history);
  const promptAt = turns.findLastIndex(
    ({ role, parts }) => role === "user" && parts.some(({ kind, form }) => kind !== "result" && !form?.inResult),
  );
  return turns
    .slice(promptAt + 1)
    .flatMap((turn) => partsIn([turn], "call").slice(0, 1))
    .flatMap((call): Flaw<SignatureSubject> | [] => {
      const { id, signature } = call;
      if (!signature) return flawAt(call, "missing-signature", `${named(call)} has no \`thoughtSignature\``);
      if (!served.withCall(id) || served.withSignature(signature) || STAND_INS.includes(signature)) return [];
      return flawAt(call, "changed-signature", `${named(call)} has a \`thoughtSignature\` that the model did not give`);
    });
};

export const gemini: Provider = {
  name: "Gemini",
  list: "contents",
  assistant: "model",
  words: {
    "unanswered-call": COUNTS_DIFFER,
    "misplaced-result": COUNTS_DIFFER,
    "orphan-result": "function response turn comes immediately after a function call turn",
    "misplaced-call": "function call turn comes immediately after a user turn or after a function response turn",
    "empty-message": "contents.parts must not be empty",
    "missing-signature": "Function call is missing a thought_signature in functionCall parts",
    "changed-signature": "Corrupted thought signature",
    "duplicate-tool": "Duplicate function declaration found",
  },
  pairsByNumber: true,
  pairing,
  messageForm: ({ history }) => [
    ...history.filter(({ parts }) => parts.length === 0).map(emptyMessage),
    ...partsIn(history, "result").flatMap(resultFlaw),
    ...wrongArguments(partsIn(history, "call"), "an object"),
  ],
  signatures,
  requestForm: (sent) => [
    ...missingField(sent),
    ...wrongNames(sent.tools, /^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$/),
    ...duplicateTools(sent.tools),
    ...wrongSchemas(sent.tools, {
      twoSchemas: [() => "has both `parameters` and `parametersJsonSchema`"],
      foreignKeyword: [
        (at) => `has a keyword at ${at} that \`parameters\` does not take, though \`parametersJsonSchema\` would`,
        "Invalid JSON payload received. Unknown name",
      ],
    }),
    // `function` and `tool` have been tolerated.
    ...unknownRoles(sent.history.filter(({ role }) => role !== "tool")),
  ],
};
