import { projectFrom } from '../../src/project/project.js';

export function projectAt(root, tests = {}) {
  return projectFrom(root, JSON.stringify({ version: 1, specs: { wire: { dir: 'spec' } }, tests }));
}
