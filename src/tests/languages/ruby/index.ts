import type { Language } from '../language.js';

/** RSpec and minitest, with its specs and Rails' `test "name" do`. */
export const ruby: Language = {
  name: 'ruby',
  grammars: { '.rb': 'ruby' },
  usualPlaces:
    /^(?!(?:.*\/)?(?:vendor|third_party)\/)(?:.*\/)?(?:(?:tests?|specs?)\/|(?:test_[^/]*|[^/]*_(?:test|spec))\.rb$)/,
  load: async () => (await import('./reader.js')).reader,
};
