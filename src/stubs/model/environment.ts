import { devNull } from "node:os";
import { requireOwn } from "../../support/package.js";
import type { Environment } from "../../system/system.js";
import { CANARY } from "../../trace/marks.js";
import type { Dummies } from "./dummies.js";

const PROVIDER =
  /(^|_)(OPENAI|ANTHROPIC|GEMINI|GOOGLE|GCLOUD|CLOUDSDK|GCP|VERTEX(AI)?|AZURE|OPENROUTER|MISTRAL|GROQ|XAI|DEEPSEEK|COHERE|TOGETHER(AI)?|FIREWORKS|CEREBRAS|DASHSCOPE|MOONSHOT|PERPLEXITY|DATABRICKS|REPLICATE|HF|HUGGING_?FACE|LITELLM|OLLAMA|COPILOT|LLM)_/i;

/** The words of a provider's settings that say who pays, or where a request goes. */
const ACCESS =
  /(^|_)(KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?|AUTH|IDENTITY|FEDERATION|CERTIFICATE|ACCOUNT|TENANT|CLIENT|ORG|ORGANIZATION|PROJECT|PROFILE|HEADERS?|CONFIG|URL|URI|BASE|BASEURL|ENDPOINT|HOST|SOCKET|PROXY|RESOURCE|API_TYPE|USE)(_|$)/i;

/** Keys and switches that lead to a real provider, whoever's name they bear. GitHub serves models too. */
const ANY_ACCESS =
  /API_?(KEY|TOKEN)(_|S?$)|(^|_)(O?AUTH|BEARER)_TOKEN|_USE_(BEDROCK|VERTEX|FOUNDRY)$|^(GITHUB|GH)_(\w+_)?(TOKEN|PAT)(_FILE)?$/i;

/** AWS's clients also find real credentials through profiles, roles and containers, and can be told to ignore an endpoint. */
const AWS_SETTING = /^AWS_(?!(DEFAULT_)?REGION$)/i;

/** A provider's key or address gives itself away, also under a name of the user's own or inside JSON. */
const PROVIDERS_VALUE =
  /(^|["'\s])(sk-|gsk_|xai-|AIza|hf_)[\w-]{20,}|https:\/\/[\w.-]{0,100}(openai\.com|anthropic\.com|(generativelanguage|aiplatform)\.googleapis\.com|openrouter\.ai|openai\.azure\.com)/;

/** A package runner may need its login to fetch the agent. */
const OF_PACKAGES = /^(NODE|NPM|YARN|BUN|UV|PIP|POETRY|CARGO)_/i;

const leadsToProvider = (name: string, value = ""): boolean =>
  (PROVIDER.test(name) && ACCESS.test(name)) ||
  (ANY_ACCESS.test(name) && !OF_PACKAGES.test(name)) ||
  AWS_SETTING.test(name) ||
  PROVIDERS_VALUE.test(value);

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
  const key = `${CANARY}-key`;
  // A file, because some agents switch to Bedrock when they see AWS keys among the variables.
  const awsProfile = dummies.hasAwsProfile ? requireOwn.resolve("#dummy-aws-profile") : devNull;
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name, value]) => !leadsToProvider(name, value))),
    ...Object.fromEntries([...dummies.keys].map((name) => [name, key])),
    ...(dummies.hasOpenAiUrl && { OPENAI_BASE_URL: `${url}/v1` }),
    OPENAI_API_BASE: `${url}/v1`,
    OPENAI_API_KEY: key,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_URL: url,
    ANTHROPIC_API_BASE: url,
    ANTHROPIC_API_KEY: key,
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_BASE: url,
    GEMINI_API_KEY: key,
    GOOGLE_GENERATIVE_AI_API_KEY: key,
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
