// Which of the user's variables an agent with the scripted model does not inherit.

import type { Environment } from "../machine/system/system.js";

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

export const leadsToProvider = (name: string, value = ""): boolean =>
  (PROVIDER.test(name) && ACCESS.test(name)) ||
  (ANY_ACCESS.test(name) && !OF_PACKAGES.test(name)) ||
  AWS_SETTING.test(name) ||
  PROVIDERS_VALUE.test(value);

/** The names of those for which the agent was `given` nothing in their place. */
export const withheldFrom = (users: Environment, given: Environment): string[] =>
  Object.keys(users).filter((name) => users[name] && given[name] === undefined && leadsToProvider(name, users[name]));
