import { on } from 'node:events';
import { emitKeypressEvents, type Key as Keypress } from 'node:readline';
import type { EntryStatus } from '../../../model/entry.js';
import { InputError } from '../../../model/input-error.js';
import { caveatOf } from '../../presentation.js';
import type { Io } from '../io.js';
import { blockLines, changeLines, headingsOf, numbered } from '../requirement.js';
import { drawScreen, readerExtent, type Size } from './screen.js';
import { goTo, search, type Answer, type ReviewActions, type Mode, type Walk } from './state.js';

/** `name` is the character itself, or a word such as `up` or `ctrl-c`. `text` is what it would type. */
export interface Key {
  name: string;
  text?: string;
}

const STATUS_KEYS: Record<string, EntryStatus> = {
  p: 'partial',
  i: 'inspected',
  n: 'n/a',
  a: 'app',
  d: 'deviation',
  g: 'gap',
};
const STEPS: Record<string, number> = { up: -1, k: -1, down: 1, j: 1, pageup: -10, pagedown: 10 };
const CHOOSE: Mode = { kind: 'choose' };

const within = (value: number, most: number): number => Math.max(0, Math.min(value, most));

/** A refused answer stays on the screen with its reason, to be fixed or tried again. */
async function save(walk: Walk, actions: ReviewActions, answer: Answer): Promise<Walk> {
  const id = walk.queue[walk.at]?.id ?? '';
  try {
    await actions.save(id, answer);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...walk, message: `Not saved: ${error.message} ${error.remedy}` };
  }
  const answers = new Map(walk.answers).set(id, answer);
  const saved = { ...walk, answers, lastReason: answer.reason ?? walk.lastReason };
  return goTo({ ...saved, message: `Saved ${id} as ${answer.status}.` }, actions, walk.at + 1);
}

function toggle(walk: Walk, cursor: number): Walk {
  const test = walk.suggestions[cursor];
  if (!test) return walk;
  if (walk.picked.includes(test.ref))
    return { ...walk, cursor, changed: true, picked: walk.picked.filter((ref) => ref !== test.ref) };
  if (test.mark) return { ...walk, cursor, message: `This test cannot count: ${caveatOf(test)}.` };
  return { ...walk, cursor, changed: true, picked: [...walk.picked, test.ref] };
}

function choose(walk: Walk, actions: ReviewActions, { name }: Key): Walk | Promise<Walk> {
  const requirement = walk.queue[walk.at];
  const read = (title: string, lines: string[]): Walk => ({ ...walk, mode: { kind: 'read', title, lines, top: 0 } });
  if (name === 'q' || name === 'ctrl-d') return { ...walk, done: true };
  if (name === 'b' || name === 'left') return walk.at > 0 ? goTo(walk, actions, walk.at - 1) : walk;
  if (!requirement) return name === 'enter' ? { ...walk, done: true } : walk;
  if (name === 's' || name === 'right') return goTo(walk, actions, walk.at + 1);
  if (name === '/') return { ...walk, mode: { kind: 'type', text: '' } };
  if (name === ' ') return toggle(walk, walk.cursor);
  if (/^[1-9]$/.test(name)) return toggle(walk, Number(name) - 1);
  if (name === 'c') {
    const { context, text } = requirement;
    const passage = numbered(actions.passageOf(requirement));
    return read(headingsOf(requirement), [
      ...(context ? [`Context: ${context}`] : []),
      text,
      ...blockLines(requirement),
      ...changeLines(requirement),
      '',
      ...passage,
    ]);
  }
  const test = walk.suggestions[walk.cursor];
  if (name === 'v' && test) return read(test.file, [test.ref, '', ...numbered(actions.sourceOf(test.ref))]);
  const step = STEPS[name];
  if (step) return { ...walk, cursor: within(walk.cursor + step, walk.suggestions.length - 1) };

  const status = name === 'enter' ? 'tested' : STATUS_KEYS[name];
  if (!status) return walk;
  // Enter never takes the test under the cursor: a held key must not map a queue to its first suggestions.
  if ((status === 'tested' || status === 'partial') && walk.picked.length === 0) {
    return { ...walk, message: 'Pick a test first, with space or its number.' };
  }
  const earlier = walk.answers.get(requirement.id) ?? requirement;
  if (status === 'tested' && earlier.status !== 'tested' && !walk.changed) {
    return { ...walk, message: `With these tests it is ${earlier.status}. Pick a test anew to save it as tested.` };
  }
  if (status === 'tested') return save(walk, actions, { status, tests: walk.picked });
  return { ...walk, mode: { kind: 'type', status, text: (earlier.status === status && earlier.reason) || '' } };
}

function type(walk: Walk, actions: ReviewActions, mode: Mode & { kind: 'type' }, key: Key): Walk | Promise<Walk> {
  const { status, text } = mode;
  const withText = (next: string): Walk => ({ ...walk, mode: { ...mode, text: next } });
  switch (key.name) {
    case 'escape':
      return { ...walk, mode: CHOOSE };
    case 'backspace':
      return withText([...text].slice(0, -1).join(''));
    case 'ctrl-u':
      return withText('');
    case 'ctrl-w':
      return withText(text.replace(/\S*\s*$/, ''));
    case 'up':
      return withText((status ? walk.lastReason : walk.words) ?? text);
    case 'enter':
      if (!status) return search({ ...walk, mode: CHOOSE }, actions, text.trim() || undefined);
      if (text.trim() === '') return { ...walk, message: `The status ${status} needs a reason.` };
      return save(walk, actions, { status, tests: walk.picked, reason: text.trim() });
    default:
      return withText(text + (key.text ?? ''));
  }
}

/** The walk after one key. */
export function press(before: Walk, actions: ReviewActions, key: Key, size: Size): Walk | Promise<Walk> {
  const walk = { ...before, message: undefined };
  const { mode } = walk;
  if (key.name === 'ctrl-c') return { ...walk, done: true };
  if (mode.kind === 'choose') return choose(walk, actions, key);
  if (mode.kind === 'type') return type(walk, actions, mode, key);
  const step = STEPS[key.name === ' ' ? 'pagedown' : key.name];
  if (!step) return { ...walk, mode: CHOOSE };
  return { ...walk, mode: { ...mode, top: within(mode.top + step, readerExtent(mode.lines, size)) } };
}

/** The alternate screen, with no cursor and no wrapping, and with pasted text marked. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function keyOf(text: string | undefined, { name = '', ctrl }: Keypress): Key {
  if (ctrl) return { name: `ctrl-${name}` };
  if (text !== undefined && !/\p{Cc}/u.test(text)) return { name: text, text };
  return { name: name === 'return' ? 'enter' : name.length > 1 ? name : '' };
}

/** Runs the walk until it is quit, and leaves the terminal as it was however that happens. */
export async function walkAtTerminal(
  io: Io,
  { input, output }: NonNullable<Io['terminal']>,
  start: Walk,
  actions: ReviewActions,
): Promise<Walk> {
  let walk = start;
  const size = (): Size => ({ columns: Math.max(30, output.columns || 80), rows: Math.max(8, output.rows || 24) });
  const draw = (): void => {
    const lines = drawScreen(io, walk, size()).map((line) => `\x1b[2K${line}`);
    output.write(`\x1b[H${lines.join('\r\n')}`);
  };
  const quit = (): void => void input.emit('keypress', undefined, { name: 'c', ctrl: true });

  emitKeypressEvents(input);
  // Keys that come while an answer is being saved wait their turn.
  const presses = on(input, 'keypress') as AsyncIterable<[string | undefined, Keypress]>;
  input.setRawMode(true);
  input.on('end', quit).resume();
  output.on('resize', draw).write(ENTER);
  for (const signal of SIGNALS) process.on(signal, quit);
  try {
    draw();
    let pasting = false;
    for await (const [text, keypress] of presses) {
      const key = keyOf(text, keypress);
      if (key.name.startsWith('paste-')) pasting = key.name === 'paste-start';
      // What is pasted is only ever text: its letters and line breaks must not answer anything.
      else if (!pasting || key.name === 'ctrl-c') walk = await press(walk, actions, key, size());
      else if (walk.mode.kind === 'type')
        walk = await press(walk, actions, { name: '', text: key.text ?? ' ' }, size());
      if (walk.done) break;
      if (!pasting) draw();
    }
    return walk;
  } finally {
    for (const signal of SIGNALS) process.off(signal, quit);
    output.off('resize', draw).write(LEAVE);
    input.off('end', quit).setRawMode(false);
    input.pause();
  }
}
