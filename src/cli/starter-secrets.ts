// Takes the secrets out of the config that `init` writes, and refers to variables in their place.
import { MODEL_URL } from "../machine/agent/launch.js";
import { referenceTo } from "../run/secret-references.js";
import { asVariable, isSecretName } from "../trace/redaction/secret-names.js";
import { nameAt, spansByWord, spansInValue } from "../trace/redaction/secrets.js";
import { replaceSpans, type Span, textsAt } from "../trace/redaction/spans.js";
import type { Starter } from "./starter-config.js";

/** The variables that a config refers to, with the value that each must have. */
class Variables {
  readonly values = new Map<string, string>();
  /** The user's own secrets, so that `--password "$DB_PASSWORD"` goes on referring to that. */
  private readonly inherited = Object.entries(process.env).flatMap(([name, value = ""]) =>
    /^\w+$/.test(name) && spansInValue(name, value).length > 0 ? [[name, value] as const] : [],
  );

  constructor(private readonly givenToAgent: string[]) {}

  /** A variable that holds something else, such as the real key where the agent was given another, is not taken. */
  refer(value: string, wanted: string, isOwnName = false): string {
    const holders = [...this.values, ...this.inherited].flatMap(([name, held]) => (held === value ? name : []));
    const isFree = (name: string): boolean =>
      !this.values.has(name) &&
      !process.env[name] &&
      (!this.givenToAgent.includes(name) || (isOwnName && name === wanted));
    let name = holders.includes(wanted) ? wanted : (holders[0] ?? wanted);
    for (let number = 2; holders.length === 0 && !isFree(name); number++) name = `${wanted}_${number}`;
    this.values.set(name, value);
    return referenceTo(name);
  }

  /** Also where a text has a secret that nothing but its value gives away. */
  referIn(text: string, spans: Span[], wanted: string): string {
    const known = [...this.values, ...this.inherited].flatMap(([, value]): Span[] => {
      if (value.length < 8) return [];
      const starts: number[] = [];
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) starts.push(at);
      return starts.map((start) => [start, start + value.length]);
    });
    return replaceSpans(text, [...spans, ...known], (secret) => this.refer(secret, wanted));
  }
}

const variableFor = (name: string): string => `AGENT_${isSecretName(name) ? asVariable(name) : "SECRET"}`;

/** `advice` says which variables the user has yet to set. */
export function withoutSecrets(starter: Starter): { starter: Starter; advice: string[] } {
  const variables = new Variables(Object.keys(starter.env ?? {}));
  const listed = starter.secrets ?? [];
  const unreferred = (text: string, spans: Span[]): Span[] =>
    spans.filter((span) => !listed.some((name) => textsAt(text, [span])[0]?.includes(referenceTo(name))));
  const inPairs = <Value>(pairs: Record<string, Value | string> | undefined, isEnv: boolean): typeof pairs =>
    pairs &&
    Object.fromEntries(
      Object.entries(pairs).map(([name, value]) => {
        if (typeof value !== "string") return [name, value];
        const spans = unreferred(value, spansInValue(name, value));
        const isWhole = isEnv && spans.length > 0 && /^\w+$/.test(name) && !value.includes(MODEL_URL);
        return [
          name,
          isWhole ? variables.refer(value, name, true) : variables.referIn(value, spans, variableFor(name)),
        ];
      }),
    );
  const env = inPairs<string>(starter.env, true);
  const set = inPairs<boolean>(starter.set, false);
  const words = starter.command ?? [];
  const command = spansByWord(words).map((spans, index) => {
    const word = words[index] ?? "";
    return variables.referIn(word, unreferred(word, spans), variableFor(nameAt(words, index).name));
  });
  const names = [...variables.values.keys()];
  if (names.length === 0) return { starter, advice: [] };
  const unset = names.filter((name) => process.env[name] !== variables.values.get(name));
  const secrets = [...new Set([...listed, ...names])];
  return {
    starter: { ...starter, env, set, command: starter.command && command, secrets },
    advice: [
      `A config gets committed, so it holds no secret, and refers to ${names.map(referenceTo).join(", ")} instead.`,
      ...(unset.length > 0
        ? [`Before a run, set ${unset.join(", ")} in your environment, or pass each with --env.`]
        : []),
    ],
  };
}
