import { packageFile } from '../src/files/package.js';
import { writeAtomically } from '../src/files/write.js';
import { generatedPages } from './docs/pages.js';

for (const [file, text] of Object.entries(generatedPages())) writeAtomically(packageFile(file), text);
