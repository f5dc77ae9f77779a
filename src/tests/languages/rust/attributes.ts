import type { Declaration } from '../../../model/test.js';

const TEST = /^(?:\w*::)*(?:test|wasm_bindgen_test|quickcheck|proptest)(?:$|\()|^cfg_attr\(.*,(?:\w+::)*test[,()]/;
const FAMILY = /^(?:\w*::)*(?:rstest|test_case|test_matrix)(?:$|\()/;
/** What is never true in a test build, and the names that people give to an option that nobody sets. */
const NEVER = String.raw`(?:any\(\)|not\(all\(\)\)|not\(test\)|false|FALSE|never|ignore|disabled)`;
const NEVER_COMPILED = new RegExp(String.raw`^cfg\((?:${NEVER}|all\((?:[^()]*,)?${NEVER}(?:,.*)?\))\)$`);

/** An attribute without its brackets, its white space and the content of its strings. */
export function attributeOf(source: string): string {
  return source.replace(/"(?:\\.|[^"\\])*"|\s+/gs, '').replace(/^#!?\[|\]$/g, '');
}

export function isNeverCompiled(attributes: string[]): boolean {
  return attributes.some((attribute) => NEVER_COMPILED.test(attribute));
}

/** What a function's attributes make of it. Undefined if it is no test. */
export function testTraits(
  attributes: string[],
  off: boolean,
): Pick<Declaration, 'mark' | 'parameterised'> | undefined {
  const family = attributes.some((attribute) => FAMILY.test(attribute));
  if (!family && !attributes.some((attribute) => TEST.test(attribute))) return undefined;
  const skipped = off || isNeverCompiled(attributes) || attributes.some((attribute) => /^ignore\b/.test(attribute));
  return { ...(skipped && { mark: 'skip' }), ...(family && { parameterised: true }) };
}
