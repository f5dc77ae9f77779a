import Handlebars, { type HelperDelegate } from 'handlebars';
import { normaliseLineEnds } from '../../files/read.js';
import { InputError } from '../../model/input-error.js';

type TemplateFailure = Error & { lineNumber?: number };

/** Handlebars gives no line when a helper is misused, but it tells each helper where it stands. */
function withLine(helper: HelperDelegate): HelperDelegate {
  return function (this: unknown, ...args: unknown[]) {
    try {
      return Reflect.apply(helper, this, args) as unknown;
    } catch (error) {
      (error as TemplateFailure).lineNumber ??= (args.at(-1) as { loc?: hbs.AST.SourceLocation }).loc?.start.line;
      throw error;
    }
  };
}

function lineOf({ message, lineNumber }: TemplateFailure, source: string): number | undefined {
  const stated = lineNumber ?? /error on line (\d+)/.exec(message)?.[1];
  if (stated !== undefined) return Number(stated);
  const partial = /^The partial (.+) could not be found/.exec(message)?.[1];
  const index = source.split('\n').findIndex((line) => partial && /\{\{~?>/.test(line) && line.includes(partial));
  return index === -1 ? undefined : index + 1;
}

function explain({ message }: TemplateFailure): [problem: string, remedy: string] {
  const unknown = /^"(.+)" not defined in /.exec(message)?.[1];
  if (unknown !== undefined) {
    return [
      `The template uses "${unknown}", which is no field or helper at this place.`,
      'The fields are listed at the top of templates/matrix.md.hbs in the spec-matrix package.',
    ];
  }
  if (/^(Parse|Lexical) error/.test(message)) {
    const problem = message.endsWith("got 'EOF'") ? 'ends inside a block or a tag' : 'does not parse';
    return [`The template ${problem}.`, 'Look for a missing }} or an unclosed {{#block}} here or before.'];
  }
  return [`The template fails: ${message.replace(/ - \d+:\d+$/, '')}.`, 'Fix the template at this place.'];
}

/** Compiles a Handlebars template. Any fault in it, early or late, is an `InputError` with its line. */
export function compileTemplate(text: string, file: string, options: CompileOptions): (view: object) => string {
  const source = normaliseLineEnds(text);
  const handlebars = Handlebars.create();
  // It would print into the output of --json.
  handlebars.unregisterHelper('log');
  handlebars.registerHelper('eq', (a: unknown, b: unknown) => a === b);
  for (const [name, helper] of Object.entries(handlebars.helpers)) handlebars.registerHelper(name, withLine(helper));
  const template = handlebars.compile(source, { ...options });
  return (view) => {
    try {
      return template(view, { allowProtoPropertiesByDefault: false, allowProtoMethodsByDefault: false });
    } catch (error) {
      const [problem, remedy] = explain(error as TemplateFailure);
      throw new InputError(problem, { file, line: lineOf(error as TemplateFailure, source), remedy });
    }
  };
}
