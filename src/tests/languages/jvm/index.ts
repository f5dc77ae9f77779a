import type { Language } from '../language.js';

/** Gradle's source sets, such as `src/test`, `src/commonTest` and `src/testFixtures`, and the usual names of classes. */
const usualPlaces = /(^|\/)(tests?|src\/(it|test\w+|[\w-]+[tT]ests?))\/|(Tests?|IT|TestCase)\.\w+$/;
const load: Language['load'] = async () => (await import('./reader.js')).reader;

/** JUnit 4 and 5, and TestNG's methods. */
export const java: Language = { name: 'java', grammars: { '.java': 'java' }, usualPlaces, family: 'jvm', load };

/** The same, and kotlin.test. */
export const kotlin: Language = { name: 'kotlin', grammars: { '.kt': 'kotlin' }, usualPlaces, family: 'jvm', load };
