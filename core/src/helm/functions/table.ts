import type { FunctionTable } from "../template/function.ts";
import { CERTIFICATE_FUNCTIONS } from "./crypto/certificates.ts";
import { PASSWORD_FUNCTIONS } from "./crypto/passwords.ts";
import { ENCODING_FUNCTIONS } from "./encodings.ts";
import { FORMAT_FUNCTIONS } from "./formats.ts";
import { LIST_FUNCTIONS } from "./lists.ts";
import { MAP_FUNCTIONS } from "./maps.ts";
import { NUMBER_FUNCTIONS } from "./numbers.ts";
import { PATH_FUNCTIONS } from "./paths.ts";
import { RANDOM_FUNCTIONS } from "./random.ts";
import { REGEX_FUNCTIONS } from "./regex.ts";
import { SEMVER_FUNCTIONS } from "./semver.ts";
import { STRING_FUNCTIONS } from "./strings.ts";
import { DATE_FUNCTIONS } from "./time/dates.ts";
import { TYPE_FUNCTIONS } from "./types.ts";
import { URL_FUNCTIONS } from "./url.ts";
import { WORD_FUNCTIONS } from "./words.ts";

/** Every function of Helm's that needs neither the evaluator nor the chart. */
export const FUNCTIONS: FunctionTable = {
  ...CERTIFICATE_FUNCTIONS,
  ...DATE_FUNCTIONS,
  ...ENCODING_FUNCTIONS,
  ...FORMAT_FUNCTIONS,
  ...LIST_FUNCTIONS,
  ...MAP_FUNCTIONS,
  ...NUMBER_FUNCTIONS,
  ...PASSWORD_FUNCTIONS,
  ...PATH_FUNCTIONS,
  ...RANDOM_FUNCTIONS,
  ...REGEX_FUNCTIONS,
  ...SEMVER_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...TYPE_FUNCTIONS,
  ...URL_FUNCTIONS,
  ...WORD_FUNCTIONS,
};
