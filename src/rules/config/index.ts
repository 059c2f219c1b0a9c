import announced from "./announced.js";
import booleanOption from "./boolean-option.js";
import currentValue from "./current-value.js";
import inStep from "./in-step.js";
import modeApplies from "./mode-applies.js";
import setMode from "./set-mode.js";
import setOption from "./set-option.js";

export const configRules = [currentValue, setOption, setMode, inStep, modeApplies, booleanOption, announced];
