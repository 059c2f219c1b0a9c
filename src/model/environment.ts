import { devNull } from "node:os";
import type { Environment } from "../machine/system/system.js";
import { requireOwn } from "../support/package.js";
import { CANARY } from "../trace/marks.js";
import type { Dummies } from "./dummies.js";
import { leadsToProvider } from "./withheld.js";

export const DUMMY_KEY = `${CANARY}-key`;

/** Loopback must not go through a proxy that the machine has set. */
export function withoutProxyForLoopback(env: Environment): Environment {
  // Most clients take `*` for every host only where it stands alone.
  const withLoopback = (hosts = ""): string =>
    hosts.trim() === "*" ? hosts : [hosts || [], "127.0.0.1"].flat().join(",");
  return {
    ...env,
    NO_PROXY: withLoopback(env.NO_PROXY ?? env.no_proxy),
    no_proxy: withLoopback(env.no_proxy ?? env.NO_PROXY),
  };
}

/** The environment with real keys taken out and the usual variables pointed at the scripted model. */
export function pointedAtModel(env: Environment, url: string, dummies: Dummies): Environment {
  // A file, because some agents switch to Bedrock when they see AWS keys among the variables.
  const awsProfile = dummies.hasAwsProfile ? requireOwn.resolve("#dummy-aws-profile") : devNull;
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name, value]) => !leadsToProvider(name, value))),
    ...Object.fromEntries([...dummies.variables].map((name) => [name, /(KEY|TOKEN)$/.test(name) ? DUMMY_KEY : url])),
    ...(dummies.hasOpenAiUrl && { OPENAI_BASE_URL: `${url}/v1` }),
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
    ANTHROPIC_API_BASE: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_BASE: url,
    GEMINI_API_KEY: DUMMY_KEY,
    GOOGLE_GENERATIVE_AI_API_KEY: DUMMY_KEY,
    OPENROUTER_API_BASE: `${url}/v1`,
    DEEPSEEK_API_BASE: `${url}/v1`,
    OLLAMA_HOST: url,
    OLLAMA_API_BASE: url,
    OLLAMA_BASE_URL: url,
    OLLAMA_API_BASE_URL: url,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    AWS_BEDROCK_RUNTIME_ENDPOINT: url,
    AWS_ENDPOINT_URL: url,
    AWS_CONFIG_FILE: awsProfile,
    AWS_SHARED_CREDENTIALS_FILE: awsProfile,
    AWS_EC2_METADATA_DISABLED: "true",
  };
}
