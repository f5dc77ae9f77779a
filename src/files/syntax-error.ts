import { InputError } from '../model/input-error.js';
import { LINE_END } from './read.js';

/** The error for a JSON or JSON5 file that does not parse. A merge conflict is named as the cause that it is. */
export function syntaxError(text: string, file: string, problem: string, line?: number, column?: number): InputError {
  const conflict = text.split(LINE_END).findIndex((row) => /^(<{7}|={7}|>{7})(\s|$)/.test(row));
  if (conflict !== -1) {
    const remedy = 'Resolve the conflict, and remove the lines with <<<<<<<, ======= and >>>>>>>.';
    return new InputError('This file holds the marks of a merge conflict.', { file, line: conflict + 1, remedy });
  }
  if (text.trim() === '') {
    return new InputError('This file is empty.', { file, line: 1, remedy: 'Restore it from version control.' });
  }
  if (text.trimStart().startsWith('```')) {
    const remedy = 'Remove the lines with ``` at its start and its end.';
    return new InputError('This file is wrapped in a Markdown code fence.', { file, line, remedy });
  }
  const curly = /[‘’“”]/.test(text.split(LINE_END)[(line ?? 0) - 1]?.charAt((column ?? 0) - 1) ?? '');
  const remedy = curly
    ? `Replace the curly quotation mark with ' or ".`
    : 'Look for a missing comma, quotation mark or bracket here or just before.';
  return new InputError(`This file does not parse: ${problem}.`, { file, line, column, remedy });
}
