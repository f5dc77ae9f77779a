import { posix } from 'node:path';
import type { Matrix } from '../../model/matrix.js';

export interface FormatContext {
  /** The project's folder within its repository, since other systems name files from the repository's top. */
  prefix: string;
  version: string;
}

/** Renders a check for another system. */
export type CheckFormat = (matrix: Matrix, context: FormatContext) => string;

export const inRepository = (file: string, { prefix }: FormatContext): string => posix.join(prefix, file);
