import { configureMonacoYaml } from "monaco-yaml";
import YamlWorker from "monaco-yaml/yaml.worker?worker";
import { ruleFileJsonSchema } from "#core/rules/index.ts";
import { once } from "#core/value/index.ts";
import { monaco } from "../editor/monaco.ts";

/** monaco-yaml starts its worker as older Monacos did: one message to wake it, then one with its settings. */
function createWebWorker({ createData }: { createData?: unknown }): monaco.editor.MonacoWebWorker<object> {
  const worker = new YamlWorker();
  worker.postMessage("wake");
  worker.postMessage(createData);
  return monaco.editor.createWebWorker({ worker });
}

/** Completion and hovers from the rule file's schema. Errors come from the engine, which words them better. */
export const completeRuleFiles = once((): void => {
  const adapted = { ...monaco, editor: { ...monaco.editor, createWebWorker } };
  configureMonacoYaml(adapted as Parameters<typeof configureMonacoYaml>[0], {
    enableSchemaRequest: false,
    validate: false,
    format: { enable: false },
    hoverSchemaSource: false,
    schemas: [{ uri: "kubestamp:rules", fileMatch: ["*"], schema: ruleFileJsonSchema() }],
  });
});
