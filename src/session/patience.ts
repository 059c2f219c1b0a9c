/** Every length of time that a verdict turns on, in milliseconds for which acp-check was awake. */
export const PATIENCE = {
  /** A cancel this soon after its prompt left the client with it. */
  sameWrite: 5,
  /** For the answer to a cancel, and for the work to stop, unless the user sets a budget. */
  cancel: 1000,
  /** Work that goes on for this long after a cancel is noted, and ended from our side. */
  workAfterCancel: 3000,
  /** An agent has read a cancel by then, if it has the machine to itself. */
  readingCancel: 500,
  /** The same, however busy the machine is. */
  readingCancelUnderLoad: 2500,
  /** A request that was on its way when its turn ended has reached the model by then. */
  requestInFlight: 100,
  /** By how much, at least, uncancelled turns must outlast one that a cancel cut short. */
  controlLead: 200,
  /** A turn that ends sooner after a session/close may have ended before that was read. */
  readingClose: 1500,
  /** A real model can fail at any time, so only an error this soon after something else is put down to that. */
  errorAfterAction: 2000,
  /** For a queued request, once the turn ahead of it is over. */
  catchingUp: 1500,
  /** For the model's first words to be shown. An agent may send its text at intervals. */
  firstWords: 1000,
  /** A prompt that comes later after the end of a turn does not show whether the session was free at once. */
  nextPrompt: 500,
  receipt: 2000,
  /** For a session to open, though one of its MCP servers never answers. */
  silentServer: 15_000,
  /** For the state `requires_action`, once permission is asked. */
  requiresAction: 250,
  /** A permission request that has been open for this long was waited for, and not just sent. */
  waitingForUser: 1000,
  /** A user who thinks for this long has not said yes. */
  userSilence: 3500,
  /** For a permission request to be taken back, once its turn is stopped. */
  withdrawal: 2000,
  /** For a tool call or a terminal to end, once it is cancelled by itself. */
  itemCancel: 4000,
  /** For a state that no longer lists background work which has ended. */
  backgroundState: 900,
  /** For a subagent to stop, once it is cancelled. */
  childCancel: 2500,
  /** For a subagent to go idle, once its model has answered. */
  childIdle: 2000,
  /** For a session to be in the list, once its first turn is over. */
  storing: 900,
  /** For what a finished turn or a closed session held to be freed. */
  freeing: 6000,
  /** For a terminal to be released, once its command, its turn and a later turn are over. */
  release: 4000,
  /** For a retry, once the wait that the provider named is over. */
  retry: 8000,
  /** Deadlines for a trace from another client, which does not say when it stopped waiting. */
  recordedReply: 60_000,
  recordedSilence: 300_000,
} as const;

/** How long a scenario waits so that a rule's patience surely runs out. */
export const outlasting = (patienceMs: number): number => patienceMs + (patienceMs < 1000 ? patienceMs / 5 : 500);
