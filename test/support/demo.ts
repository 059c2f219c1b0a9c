/** The rules of Desktop and v1 for which the sample agent gives no occasion. It passes every other. */
export const UNSEEN_IN_DEMO = [
  "auth/authenticate",
  "auth/logout",
  "auth/required-code",
  "auth/status-update",
  "config/in-step",
  "config/set-mode",
  "expect/met",
  "model/reasoning-signature",
  "process/budget",
  "session/additional-directories",
  "session/replay-notices",
  "snapshot/changed",
  "turn/compaction",
  "turn/max-requests",
];
