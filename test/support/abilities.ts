/** An agent that can do all that a generated conversation may ask of it. */
export const ABLE = {
  hasShell: true,
  mayAllow: true,
  canList: true,
  restarts: ["load", "resume"],
  choices: [{ effort: "high" }],
  modes: { own: "ask", readOnly: "plan" },
};
