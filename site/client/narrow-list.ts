import { findAll, wordsOf } from './dom.js';

/** Hides the items of the page that lack a word of the search, which lives in the address. */
export function narrowList(search: HTMLInputElement): void {
  const groups = findAll('[data-search-group]').map((group) => {
    const heading = group.firstElementChild?.textContent ?? '';
    return {
      group,
      items: findAll('[data-searchable]', group).map((item) => ({
        item,
        text: `${heading} ${item.textContent}`.toLowerCase(),
      })),
    };
  });

  function narrow(): void {
    const words = wordsOf(search.value);
    let shown = 0;
    for (const { group, items } of groups) {
      const before = shown;
      for (const { item, text } of items) {
        item.hidden = !words.every((word) => text.includes(word));
        if (!item.hidden) shown++;
      }
      group.hidden = shown === before;
    }
    if (search.nextElementSibling) search.nextElementSibling.textContent = words.length > 0 ? `${shown} found` : '';
  }

  search.value = new URLSearchParams(location.search).get('q') ?? '';
  search.addEventListener('input', () => {
    history.replaceState(
      null,
      '',
      search.value ? `?${new URLSearchParams({ q: search.value }).toString()}` : location.pathname,
    );
    narrow();
  });
  if (search.value) narrow();
}
