// The words for each diagnosis. `init` and an inconclusive run both say these.

import { keyMethodIn } from "../../protocol/accessors.js";
import { authMethodIdsIn, versionOf } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { isLogin } from "../../protocol/methods.js";
import type { Conversation, Exchange } from "../../session/types.js";
import { clip, listed, show, showTime } from "../../support/text.js";
import { misnamed } from "../../support/tool-advice.js";
import { detailsOf, speaksOfDeadService, speaksOfModelTrouble, speaksOfSetup, wordsOf } from "./agent-words.js";
import type { Diagnosis, Reason } from "./diagnosis.js";
import { type Block, blocksIn, homeAdvice } from "./hindrances.js";

export interface Words {
  saw: string;
  /** The one thing to do. */
  next: string;
  /** No cause was seen, so `next` is only the likeliest cure. */
  isGuess?: boolean;
  /** What the new HOME may have to do with it. */
  aboutHome?: string;
  /** What it says of the gateway. */
  block?: Block;
}

type Case = Diagnosis["evidence"] & Pick<Diagnosis, "step"> & { conversation: Conversation; did: string };

const OWN_SETTING =
  'If it reads a variable, add --env NAME={modelUrl}/v1. If it reads a settings file, put "home": { "<path>": "<text that holds {modelUrl}>" } in acp-check.config.json. Write {modelUrl} as it stands; acp-check fills in the address.';
export const POINT_AT_MODEL = `Have its HTTP client use the proxy in HTTPS_PROXY, and any wrapper keep what is in PYTHONPATH and NODE_OPTIONS. Or give it the scripted model's address as its base URL. ${OWN_SETTING} If a daemon asks the model for it, point that at a --model-port. --real-model checks it with its own model.`;
export const NEVER_ASKED = "The agent never asked the scripted model for a turn.";
const SET_UP_PROVIDER =
  'Set it up for any provider, with any key: by --env, or by a settings file that --copy-home or "home" in the config gives it. The gateway then serves its model.';
const BROKEN = /no such file|cannot find (module|package)|no module named|syntax ?error|traceback|permission denied/i;

const quote = (words = ""): string => show(words.trim(), 300);
/** A recording was made by another client, so no option of ours has a bearing on it. */
const inRun = ({ conversation }: Case, advice: string, otherwise = ""): string =>
  conversation.header?.scenario === undefined ? otherwise : advice;
const toLog = (seen: Case): string => `Its log may say why${inRun(seen, "; --trace-dir keeps it")}.`;
const howToFail = ({ connection }: Case): string =>
  connection.version === 1 ? "answer the prompt with an error" : 'end it with "error"';
const failed = (seen: Case): Words => ({ saw: `The agent ${seen.did}`, next: toLog(seen) });

const WORDS: Record<Reason, (seen: Case) => Words> = {
  answered: failed,
  refused: (seen) => (isLogin(seen.request?.method ?? "") ? WORDS.login(seen) : failed(seen)),
  hang: failed,
  crash: failed,
  "no-service": failed,
  "other-copy": ({ did }) => ({ saw: `The agent ${did}`, next: "If copies of it share a lock, pass --jobs 1." }),
  login: (seen) => {
    const { request, words, did } = seen;
    if (!request || !isLogin(request.method))
      return { saw: `The agent needs a login; it said ${quote(words)}.`, next: towardsLogin(seen), isGuess: true };
    return {
      saw: request.error
        ? `The agent refused ${request.method}: ${quote(wordsOf(request.error))}.`
        : `The agent ${did} It may be waiting for a person.`,
      next: inRun(seen, "Check --auth-method, and pass what it needs with --env.", "Log it in, and record again."),
      isGuess: true,
    };
  },
  "no-model": (seen) => {
    const { request, conversation, did } = seen;
    const saw = `The agent ${conversation.proven ? "seems unable to" : "cannot"} reach its model. It ${did}`;
    if (!conversation.header?.scriptedModel) return { saw, next: towardsOwnModel(seen), isGuess: true };
    if (request?.timeout) return { saw, next: "Raise --timeout, or turn its retries off." };
    return { saw, next: request?.error ? toLog(seen) : POINT_AT_MODEL };
  },
  unasked: (seen) => (seen.conversation.header?.scriptedModel ? missedModel(seen) : WORDS["no-model"](seen)),
  apology: (seen) => ({
    saw: `The agent's first answer sounds like a failure${seen.conversation.header?.scriptedModel ? ", and it asked no model" : ""}. It ${seen.did}`,
    next: `${toLog(seen)} If a turn fails, ${howToFail(seen)}.`,
    isGuess: true,
  }),
  unclear: (seen) => ({
    saw: `The agent ${seen.did}`,
    next: seen.conversation.header?.scriptedModel
      ? toLog(seen)
      : seen.conversation.proven
        ? `Either its model or the agent itself failed${inRun(seen, "; the scripted model tells them apart")}.`
        : `It may be unable to reach its model. ${towardsOwnModel(seen)}`,
  }),
  "client-wait": ({ did }) => ({
    saw: `The agent ${did} It was waiting for the client or for a held reply of the model.`,
    next: "Answer, release or cancel it first.",
  }),
  busy: (seen) => ({
    saw: `The agent ${seen.did} It was still at work.`,
    next: inRun(seen, 'Raise --timeout, or set shorter "prompts" in the config.'),
  }),
  bypass: ({ request, words, ...seen }) => ({
    saw: `The agent ended a turn with ${show(request?.turn?.stopReason)} without asking the scripted model${words?.trim() ? `, and said ${quote(words)}` : ""}.`,
    next: `If the turn failed, ${howToFail(seen)}; if a cache served it, turn that off.`,
  }),
  "given-up": (seen) => ({
    saw: `The wait for the answer to ${nameOf(seen)} was cut short, so nothing is known of it.`,
    next: inRun(seen, "Run that scenario alone, with --only."),
  }),
  "trace-ends": (seen) => ({
    saw: `The trace ends before the answer to ${nameOf(seen)}, too soon to call it a hang.`,
    next: "Record until the agent has answered.",
  }),
  "cut-short": ({ words }) => ({
    saw: `A scenario was cut short: ${words}.`,
    next: "--trace-dir keeps what the agent said.",
  }),
  "misnamed-tool": ({ words: kind = "", conversation }) => {
    const { name = "", offered = [] } = conversation.contact.misnamed.get(kind) ?? {};
    return { saw: misnamed(kind, name, offered), next: "Correct the name, or take the entry out." };
  },
  limit: ({ words }) => ({ saw: `${words} What came after it was not judged.`, next: "" }),
  "other-version": (seen) => {
    const { speaksOnly, version } = seen.connection;
    const isKnown = seen.conversation.connections.some(
      (one) => one.speaksOnly === speaksOnly && (!one.initializeResult || versionOf(one.initializeResult)),
    );
    const odd = `The agent answered with protocol version ${speaksOnly}, but not in the shape of v1 or v2, so nothing after that was judged.`;
    if (!isKnown) return { saw: odd, next: "" };
    return {
      saw: `The agent speaks protocol v${speaksOnly}, and not v${version}.`,
      next: inRun(seen, `Pass --protocol ${speaksOnly}.`, `Record a client that offers ${speaksOnly}.`),
    };
  },
};

/** What blocks a step is cured by getting past that step, however it showed. */
const AT_STEP = { protocol: failedStart, session: failedStart, login: WORDS.login, model: WORDS.unasked };

export function wordsFor({ reason, step, evidence }: Diagnosis, conversation: Conversation): Words {
  const { contact, header } = conversation;
  // An agent that was seen to try no model at all is not helped by advice on reaching one.
  const isAtStep = step && (reason !== "apology" || conversation.servesModel);
  const words = (isAtStep ? AT_STEP[step] : WORDS[reason])({
    ...evidence,
    step,
    conversation,
    did: whatItDid(evidence),
  });
  const aboutHome = step && homeAdvice(contact, header?.system);
  if (aboutHome && contact.newHome?.isSure && !contact.elsewhere) return { saw: words.saw, next: aboutHome };
  return words.isGuess ? { ...words, aboutHome } : words;
}

/** How a request ended without a result, as the end of a sentence about it. */
export function failureOf({ ending, error, connection, receipt }: Exchange): string | undefined {
  if (ending === "error" && error)
    return `${receipt ? "ended" : "was answered"} with error ${error.code} ${show(detailsOf(error), 240)}`;
  const silence = receipt ? "got its receipt, and no idle" : "got no reply";
  if (ending === "timeout" || ending === "garbled") return silence;
  return ending === "exit" ? `${silence}: the agent ${connection.exit?.how}` : undefined;
}

function nameOf({ request }: Diagnosis["evidence"]): string | undefined {
  return request?.turn ? `${request.turn.cancel ? "a cancelled" : "a"} prompt` : request?.method;
}

/** To follow "The agent" or "It". */
function whatItDid(evidence: Diagnosis["evidence"]): string {
  const { request, connection, words } = evidence;
  if (!request) return `${connection.exit?.how}, and said ${quote(words)}.`;
  const { ending, error, timeout, turn, receipt } = request;
  const [what, said] = [nameOf(evidence), (words ?? turn?.text)?.trim()];
  if (ending === "error" && error)
    return `${receipt ? "ended the turn of" : "answered"} ${what} with error ${error.code} ${quote(wordsOf(error))}.`;
  if (ending === "result")
    return `said ${said ? quote(said) : "nothing"}, and ended the turn with ${show(turn?.givenStopReason)}.`;
  const { stderr } = connection;
  const last = stderr.findLast((line) => /error|fail|cannot|unknown|usage|not found/i.test(line)) ?? stderr.at(-1);
  const logged = last && !(timeout && turn) ? ` Its stderr says ${quote(last)}.` : "";
  if (!timeout) return `${connection.exit?.how} before it had answered ${what}.${logged}`;
  const waitsFor = timeout.children[0]
    ? ` It may be waiting for ${quote(timeout.children[0])}, which it had started.`
    : "";
  return `had not answered ${what} after ${showTime(timeout.waitedMs)}${said ? `, and said ${quote(said)}` : ""}.${waitsFor}${logged}`;
}

function failedStart(seen: Case): Words {
  const { request, connection, conversation, step, did } = seen;
  const { error, timeout, ending } = request ?? {};
  const saw = `The agent ${did}${connection.garbledAt > 0 ? " What it wrote to stdout is not JSON-RPC." : ""}`;
  const words = error ? wordsOf(error) : connection.stderr.join("\n");
  const [block] = blocksIn([conversation.contact]);
  if (block) return { saw, next: block.notice, block };
  if (speaksOfDeadService(words))
    return { saw, next: "It cannot connect to a service of its own, such as a daemon. Start that first." };
  const guess = (next: string): Words => ({ saw, next, isGuess: true });
  if (step === "session") return guess(`Give it what it needs to open a session. ${toLog(seen)}`);
  if (error && error.code !== ERROR.methodNotFound)
    return connection.version === 1
      ? guess('Answer initialize with "protocolVersion": 1, whatever the client offers.')
      : guess("Answer initialize with the highest version that you have and that is not above the offer.");
  if (ending === "exit" && BROKEN.test(words))
    return guess("Mend that; the command should also start when you run it yourself.");
  const ifSlow =
    timeout && connection.garbledAt === 0 ? inRun(seen, " If it is only slow, raise --startup-timeout.") : "";
  return guess(
    `Check that this command starts the agent in its ACP mode, which often takes a word such as --acp or acp.${ifSlow}`,
  );
}

/** Why no turn reached the scripted model, by what the agent's surroundings saw and by its own words. */
function missedModel({ conversation: { contact }, did }: Case): Words {
  const { unservedRoutes, sideCalls, elsewhere } = contact;
  const [block] = blocksIn([contact]);
  const told = (saw: string, next: string, more?: Partial<Words>): Words => ({
    saw: `${saw} It ${did}`,
    next,
    ...more,
  });
  if (unservedRoutes.length > 0)
    return told(
      `The agent found the scripted model, but sent ${listed(unservedRoutes)}, which the server cannot answer.`,
      "Have it use OpenAI's chat completions or Responses, Anthropic's Messages, Gemini's generateContent, Ollama's chat or Bedrock's Converse, over HTTP.",
    );
  const sign = elsewhere?.address
    ? `connected to ${elsewhere.address}, past the gateway`
    : "answered as only a model can";
  if (elsewhere) return told(`${NEVER_ASKED} It ${sign}, so it got no second prompt.`, POINT_AT_MODEL);
  const distrust = blocksIn([contact]).find(({ outcome }) => outcome === "untrusted");
  if (distrust)
    return told(
      `${NEVER_ASKED} Nothing was paid for.`,
      `${distrust.notice} Or give it the scripted model's plain address as its base URL. ${OWN_SETTING}`,
      { block: distrust },
    );
  if (sideCalls > 0)
    return told(
      "The agent found the scripted model, but each request looked like a side call, such as one for a title.",
      "Point the model of its main loop at {modelUrl} too. That loop must send the prompt's text, and not ask for structured output.",
    );
  if (speaksOfSetup(did)) return told(NEVER_ASKED, SET_UP_PROVIDER, { isGuess: true });
  if (block)
    return told(NEVER_ASKED, `${block.notice} If that is its model, it speaks no dialect that is served.`, { block });
  return told(NEVER_ASKED, POINT_AT_MODEL, { isGuess: !speaksOfModelTrouble(did) });
}

const towardsOwnModel = (seen: Case): string =>
  inRun(
    seen,
    "Give it its key with --env, or let acp-check play its model, with --scripted-model.",
    "Give it a model that it can reach, and record again.",
  );

/** The agent's words may name the variable that it wants. */
function towardsLogin({ connection, words = "", conversation: { header } }: Case): string {
  if (header?.scenario === undefined) return "Log it in, and record again.";
  const ids = authMethodIdsIn(connection.initializeResult);
  const offered = ids.length > 0 ? `it offers ${clip(ids.join(", "))}` : "it offers none";
  if (!header.scriptedModel)
    return `Pick a method with --auth-method (${offered}), pass a key with --env, or use --scripted-model.`;
  const method = connection.authenticated ? undefined : keyMethodIn(connection.initializeResult);
  if (method)
    return `Add --auth-method ${clip(method)}, which seems to take a key; the usual variables hold a dummy one.`;
  const variable = /\b(?!OPENAI_|ANTHROPIC_|GEMINI_)[A-Z][A-Z\d_]{0,60}_(KEY|TOKEN)\b/.exec(words)?.[0];
  if (variable) return `Add --env ${variable}=dummy. Real keys are kept from it, and the scripted model takes any.`;
  return SET_UP_PROVIDER;
}
