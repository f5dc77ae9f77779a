import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { relativePath } from '../../src/files/paths.js';
import { loadProject } from '../../src/project/project.js';
import { verifyPin } from '../../src/pin/verify.js';
import { git } from '../helpers/git.js';
import { sandbox } from '../helpers/sandbox.js';

export const PAGES = {
  LICENSE: 'Copy freely.\n',
  'README.md': 'Not the spec.\n',
  'spec/index.md': '# Wire\n\nA client MUST greet.\n',
  'spec/part/frames.md': '# Frames\n\nA server SHOULD pad frames.\n',
  'spec/changes.md': '# Changes\n',
  'spec/figure.png': 'not a page',
};

/** A repository whose first commit, `first`, has the tag v1 and the branch main. */
export function upstream(files = PAGES, ...initOptions) {
  const box = sandbox();
  const run = (...args) => git(box.root, args);
  const save = () => {
    run('commit', '-qm', 'Change', '--allow-empty');
    return run('rev-parse', 'HEAD');
  };
  const commit = (more) => {
    box.write(more);
    run('add', '-A');
    return save();
  };
  /** Through the index, so that it needs no links in the file system. */
  const link = (path, target) => {
    const id = git(box.root, ['hash-object', '-w', '--stdin'], target);
    run('update-index', '--add', '--cacheinfo', `120000,${id},${path}`);
    return save();
  };
  run('init', '-q', '-b', 'main', ...initOptions);
  const first = commit(files);
  run('tag', '-am', 'One', 'v1');
  return { ...box, address: box.root.replaceAll('\\', '/'), git: run, commit, link, save, first };
}

/** A project with the one spec `wire`. */
export function consumer(repo, settings = {}) {
  const box = sandbox();
  const wire = { repo, ref: 'v1', path: 'spec', exclude: ['changes.md'], ...settings };
  const configure = (more) => box.write({ 'spec-matrix.json5': { version: 1, specs: { wire: { ...wire, ...more } } } });
  configure({});
  const verify = () => {
    const project = loadProject(box.root);
    return verifyPin(project, project.specs[0]).map(({ code, file, message }) => `${code} ${file}: ${message}`);
  };
  return { ...box, configure, verify, lock: () => box.readJson('spec-sources/wire.lock.json') };
}

/** All below a folder: the text of each file, and null for each folder. */
export function contents(folder) {
  const items = readdirSync(folder, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    items.map((item) => {
      const path = join(item.parentPath, item.name);
      return [relativePath(folder, path), item.isFile() ? readFileSync(path, 'utf8') : null];
    }),
  );
}
