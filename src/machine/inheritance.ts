const TELLING = ["PATH", "HOME", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"];

/** The names of some variables that a program of ours, which the agent has started, got from it. */
export const inheritance = (): string[] => TELLING.filter((name) => process.env[name]);
