import changed from "./changed.js";

export const snapshotRules = [changed];
