// A config gets committed, so it refers to a secret as {NAME}, and lists NAME in "secrets".
// Braces around any other name are plain text.

import { UsageError } from "../support/errors.js";
import { mapStrings } from "../support/json.js";
import type { CheckOptions } from "./options.js";

type Referring = Pick<CheckOptions, "command" | "flags" | "env" | "home" | "set" | "services" | "secrets">;

export const referenceTo = (name: string): string => `{${name}}`;

/** `--env` comes before the environment. An empty value is what CI gives for a secret that it does not have. */
function lookUp(name: string, { env = {} }: Referring): string | undefined {
  const given = Object.hasOwn(env, name) && !env[name]?.includes(referenceTo(name));
  return (given ? env[name] : process.env[name]) || undefined;
}

/** The values of the listed variables that are set. */
export const listedSecrets = (options: Referring): string[] =>
  (options.secrets ?? []).flatMap((name) => lookUp(name, options) ?? []);

/** The options with each reference replaced by its variable's value. */
export function withSecrets<Options extends Referring>(options: Options): Options {
  const { secrets, command, flags, env, home, set, services } = options;
  if (!secrets?.length) return options;
  const fill = (text: string): string =>
    text.replace(/\{(\w+)\}/g, (reference, name: string) => {
      const value = secrets.includes(name) ? lookUp(name, options) : reference;
      if (value !== undefined) return value;
      throw new UsageError(
        `The config takes a secret from the variable ${name}, which is not set or is empty. Set it, or pass --env ${name}=<value>.`,
      );
    });
  return { ...options, ...(mapStrings({ command, flags, env, home, set, services }, fill, (key) => key) as Referring) };
}
