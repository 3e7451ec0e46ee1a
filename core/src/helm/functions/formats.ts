import { YamlError } from "../../yaml/error.ts";
import { encodeUtf8 } from "../template/bytes.ts";
import { define, type FunctionTable, spendOnParsing } from "../template/function.ts";
import { type GoValue, isList, isMap, nilList, nilMap, type TemplateFunction } from "../template/value.ts";
import { ConversionError, parseJson, toJson } from "./json.ts";
import { parseToml, toToml } from "./toml.ts";
import { readYaml } from "./yaml-read.ts";
import { toYaml, toYamlPretty } from "./yaml-write.ts";

/** Helm's converters do not fail a render: they give nothing, or the message in place of the result. */
export function recovering<Given>(
  convert: (given: Given) => GoValue,
  onError: (message: string) => GoValue,
): (given: Given) => GoValue {
  return (given) => {
    try {
      return convert(given);
    } catch (error) {
      if (error instanceof ConversionError) return onError(error.message);
      if (!(error instanceof YamlError) || error.overLimit) throw error;
      return onError(`error converting YAML to JSON: yaml: line ${error.line}: ${encodeUtf8(error.message)}`);
    }
  };
}

function orEmpty(write: (value: GoValue) => string): TemplateFunction {
  const writeOrNot = recovering(write, () => "");
  return define(["any"], writeOrNot);
}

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
  const readMap = (text: string): GoValue => {
    const value = read(text) ?? nilMap();
    return isMap(value) ? value : wrongType(value, "map[string]interface {}", prefix);
  };
  return parser(recovering(readMap, (message) => new Map([["Error", message]])));
}

function listReader(read: (text: string) => GoValue, prefix = "") {
  const readList = (text: string): GoValue => {
    const value = read(text) ?? nilList();
    return isList(value) ? value : wrongType(value, "[]interface {}", prefix);
  };
  return parser(recovering(readList, (message) => [message]));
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
  toToml: define(["any"], recovering(toToml, String)),
  mustToToml: define(["any"], toToml),
  fromToml: mapReader(parseToml),
};
