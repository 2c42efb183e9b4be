// Paths as text, from any system. The window has no `node:path`.
import { escapeRegExp } from './patterns';

export const baseName = (path: string): string => path.replace(/^.*[\\/]/, '');

/** The path in `file:/a`, `file:///a` or `file:///C:/a`. */
export const withoutFileScheme = (address: string): string =>
  address.replace(/^(file:)?(\/\/(?=\/))?(\/(?=[a-z]:[\\/]))?/i, '');

/** As the disks of Windows and macOS compare names. */
export const foldFileName = (name: string): string =>
  name.normalize('NFD').toUpperCase().toLowerCase();

/** A name that Windows takes for a device, whatever its extension. */
export const DEVICE_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** A pattern for one file's name, in which `*` stands for any text and `?` for one character. */
export function namePattern(pattern: string, flags = ''): RegExp {
  const source = pattern.replace(/\*+|\?|[^*?]+/g, (piece) =>
    piece === '?' ? '.' : piece.startsWith('*') ? '.*' : escapeRegExp(piece),
  );
  return new RegExp(`^${source}$`, flags);
}
