import { YamlError } from "../../yaml/error.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import { define, type FunctionTable, spendOnParsing } from "../template/function.ts";
import { type GoValue, isList, isMap, nilList } from "../template/value.ts";
import { ConversionError, parseJson, toJson } from "./json.ts";
import { parseToml, toToml } from "./toml.ts";
import { readYaml } from "./yaml-read.ts";
import { toYaml, toYamlPretty } from "./yaml-write.ts";

/** Helm's converters do not fail a render: they give nothing, or the message in place of the result. */
function recover(convert: () => GoValue, onError: (message: string) => GoValue): GoValue {
  try {
    return convert();
  } catch (error) {
    if (error instanceof ConversionError) return onError(error.message);
    if (!(error instanceof YamlError) || error.overLimit) throw error;
    return onError(`error converting YAML to JSON: yaml: line ${error.line}: ${encodeUtf8(error.message)}`);
  }
}

const orEmpty = (write: (value: GoValue) => string) =>
  define(["any"], (value) =>
    recover(
      () => write(value),
      () => "",
    ),
  );

function wrongType(value: GoValue, goType: string, prefix: string): never {
  const name = isMap(value) ? "object" : isList(value) ? "array" : typeof value === "boolean" ? "bool" : typeof value;
  throw new ConversionError(`${prefix}json: cannot unmarshal ${name} into Go value of type ${goType}`);
}

function parser(parse: (text: string) => GoValue) {
  return define(["string"], (text, context) => {
    spendOnParsing(text, context);
    return parse(text);
  });
}

function mapReader(read: (text: string) => GoValue, prefix = "") {
  const asMap = (value: GoValue) => {
    if (value === null) return Object.assign(new Map(), { isNil: true });
    return isMap(value) ? value : wrongType(value, "map[string]interface {}", prefix);
  };
  return parser((text) =>
    recover(
      () => asMap(read(text)),
      (message) => new Map([["Error", message]]),
    ),
  );
}

function listReader(read: (text: string) => GoValue, prefix = "") {
  const asList = (value: GoValue) =>
    value === null ? nilList() : isList(value) ? value : wrongType(value, "[]interface {}", prefix);
  return parser((text) =>
    recover(
      () => asList(read(text)),
      (message) => [message],
    ),
  );
}

const BY_WAY_OF_JSON = "error unmarshaling JSON: while decoding JSON: ";
const toPrettyJson = (value: GoValue) => toJson(value, { indent: "  " });
const toRawJson = define(["any"], (value) => toJson(value, { escapesHtml: false }));

export const FORMAT_FUNCTIONS: FunctionTable = {
  toYaml: orEmpty(toYaml),
  mustToYaml: define(["any"], toYaml),
  toYamlPretty: orEmpty(toYamlPretty),
  fromYaml: mapReader((text) => readYaml(text) ?? new Map(), BY_WAY_OF_JSON),
  fromYamlArray: listReader((text) => readYaml(text) ?? [], BY_WAY_OF_JSON),
  toJson: orEmpty(toJson),
  mustToJson: define(["any"], (value) => toJson(value)),
  toPrettyJson: orEmpty(toPrettyJson),
  mustToPrettyJson: define(["any"], toPrettyJson),
  toRawJson,
  mustToRawJson: toRawJson,
  fromJson: mapReader(parseJson),
  fromJsonArray: listReader(parseJson),
  mustFromJson: parser(parseJson),
  toToml: define(["any"], (value) =>
    recover(
      () => toToml(value),
      (message) => message,
    ),
  ),
  mustToToml: define(["any"], toToml),
  fromToml: mapReader(parseToml),
};
