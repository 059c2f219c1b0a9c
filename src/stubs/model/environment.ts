import { requireOwn } from "../../support/package.js";
import { CANARY } from "../../trace/marks.js";

type Environment = Record<string, string | undefined>;

/** Keys and switches that would let an agent reach a real provider, or spend the user's money. */
const PROVIDER_SETTING =
  /API_?KEY$|^(OPENAI|ANTHROPIC|GEMINI|GOOGLE|AZURE_OPENAI|OPENROUTER|MISTRAL|GROQ|XAI|DEEPSEEK|HF)_\w*(KEY|KEY_ID|TOKEN|CREDENTIALS|BEDROCK|VERTEXAI)$|_(OAUTH_TOKEN|USE_BEDROCK|USE_VERTEX|USE_FOUNDRY)$/i;

/** AWS's clients also find real credentials through profiles, roles and containers, and can be told to ignore an endpoint. */
const AWS_SETTING = /^AWS_(?!(DEFAULT_)?REGION$)/i;

/** Loopback must not go through a proxy that the machine has set. */
export function withoutProxyForLoopback(env: Environment): Environment {
  const hosts = [env.NO_PROXY ?? env.no_proxy ?? [], "127.0.0.1"].flat().join(",");
  return { ...env, NO_PROXY: hosts, no_proxy: hosts };
}

/** The environment with real keys taken out and the usual variables pointed at the scripted model. */
export function pointedAtModel(env: Environment, url: string): Environment {
  const key = `${CANARY}-key`;
  // A file, because some agents switch to Bedrock when they see AWS keys among the variables.
  const awsProfile = requireOwn.resolve("#dummy-aws-profile");
  return {
    ...Object.fromEntries(
      Object.entries(withoutProxyForLoopback(env)).filter(
        ([name]) => !PROVIDER_SETTING.test(name) && !AWS_SETTING.test(name),
      ),
    ),
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: key,
    OLLAMA_HOST: url,
    OLLAMA_API_BASE: url,
    OLLAMA_BASE_URL: url,
    OLLAMA_API_BASE_URL: url,
    AWS_ENDPOINT_URL_BEDROCK_RUNTIME: url,
    AWS_ENDPOINT_URL: url,
    AWS_CONFIG_FILE: awsProfile,
    AWS_SHARED_CREDENTIALS_FILE: awsProfile,
    AWS_EC2_METADATA_DISABLED: "true",
  };
}
