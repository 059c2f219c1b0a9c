import additionalDirectories from "./additional-directories.js";
import afterClose from "./after-close.js";
import close from "./close.js";
import cwd from "./cwd.js";
import deleteRule from "./delete.js";
import inventedId from "./invented-id.js";
import isolation from "./isolation.js";
import knownSession from "./known-session.js";
import list from "./list.js";
import loadReplay from "./load-replay.js";
import newSucceeds from "./new-succeeds.js";
import replayContent from "./replay-content.js";
import replayIds from "./replay-ids.js";
import replayMarker from "./replay-marker.js";
import replayNotices from "./replay-notices.js";
import resume from "./resume.js";
import resumeState from "./resume-state.js";
import systemPrompt from "./system-prompt.js";
import title from "./title.js";
import titleKept from "./title-kept.js";
import uniqueId from "./unique-id.js";
import updateBeforeResponse from "./update-before-response.js";

export const sessionRules = [
  newSucceeds,
  uniqueId,
  updateBeforeResponse,
  knownSession,
  inventedId,
  loadReplay,
  replayContent,
  replayNotices,
  resume,
  list,
  close,
  deleteRule,
  title,
  titleKept,
  additionalDirectories,
  systemPrompt,
  isolation,
  cwd,
  afterClose,
  replayMarker,
  resumeState,
  replayIds,
];
