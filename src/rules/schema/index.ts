import metaKeys from "./meta-keys.js";
import openEnum from "./open-enum.js";
import reservedValue from "./reserved-value.js";
import unknownField from "./unknown-field.js";
import unknownMethod from "./unknown-method.js";
import valid from "./valid.js";

import values from "./values.js";

export const schemaRules = [valid, unknownField, unknownMethod, values, openEnum, reservedValue, metaKeys];
