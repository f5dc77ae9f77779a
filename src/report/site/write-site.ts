import type { Matrix } from '../../model/matrix.js';
import type { Project } from '../../project/project.js';
import { replaceOwnFiles } from './own-files.js';
import { renderSite } from './render-site.js';

/**
 * Writes the site into `folder`, whatever the findings, and returns the names of its files. It replaces and removes
 * only files that an earlier call wrote.
 */
export async function writeProjectSite(project: Project, matrix: Matrix, folder: string): Promise<string[]> {
  const files = await renderSite(project, matrix);
  replaceOwnFiles(folder, files);
  return [...files.keys()];
}
