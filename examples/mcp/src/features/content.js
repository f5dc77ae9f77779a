/** One green pixel. */
export const image = {
  type: 'image',
  mimeType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNQaHAAAAGkAOGt06eBAAAAAElFTkSuQmCC',
};

/** Four samples of silence. */
export const audio = {
  type: 'audio',
  mimeType: 'audio/wav',
  data: 'UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQQAAACAgICA',
};

export const text = (words) => ({ type: 'text', text: words });

export const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'A note.' } });

export const textResult = (words) => ({ content: [text(words)] });
