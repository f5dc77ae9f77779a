/** The id of a page's heading in the matrix. No requirement's id has a colon, so the two never collide. */
export function pageAnchor(spec: string, page: string): string {
  return `${spec}:${page.replace(/[\s%]/g, encodeURIComponent)}`;
}

export function matrixLink(anchor: string): string {
  return `matrix.html#${encodeURI(anchor)}`;
}
