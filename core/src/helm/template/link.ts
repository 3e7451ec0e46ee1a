import { decodeUtf8 } from "./bytes.ts";
import { compileBlock } from "./compile.ts";
import type { CompiledBlock, Template, Templates } from "./execution.ts";
import type { FunctionTable } from "./function.ts";
import { Scope } from "./scope.ts";
import { isBlank, TemplateSyntaxError, type TemplateTree } from "./syntax.ts";
import type { TemplateFile } from "./template-file.ts";

export interface CompiledFile {
  readonly file: TemplateFile;
  readonly run: CompiledBlock;
  readonly definitions: readonly { readonly name: string; readonly isBlank: boolean; readonly run: CompiledBlock }[];
}

/** Throws `TemplateSyntaxError`, also for a function that the table lacks. */
export function compileFile(file: TemplateFile, functions: FunctionTable): CompiledFile {
  const tree = file.tree();
  for (const [name, offset] of tree.functions) {
    if (name === "and" || name === "or" || Object.hasOwn(functions, name)) continue;
    throw new TemplateSyntaxError(`function "${decodeUtf8(name)}" not defined`, offset);
  }
  const compile = (body: TemplateTree["body"]): CompiledBlock => compileBlock(body, new Scope(functions));
  const definitions = tree.definitions.map(({ name, body }) => ({ name, isBlank: isBlank(body), run: compile(body) }));
  return { file, run: compile(tree.body), definitions };
}

/** The templates that can be called by name. Those of an inner set hide those of the outer one. */
export class TemplateSet {
  private readonly byName = new Map<string, Template>();

  constructor(private readonly outer?: Templates) {}

  get(name: string): Template | undefined {
    return this.byName.get(name) ?? this.outer?.get(name);
  }

  set(name: string, template: Template): void {
    this.byName.set(name, template);
  }

  /** A later definition replaces an earlier one, unless it is blank. */
  addDefinitions({ file, definitions }: CompiledFile, fileName: string | undefined): void {
    for (const { name, isBlank, run } of definitions) {
      if (!isBlank || !this.get(name)) this.set(name, { file, fileName, run });
    }
  }
}
