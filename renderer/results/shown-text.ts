import { cellText } from '../../main/contract/cell-text';
import type { Cell } from '../../main/contract/results';

const LONGEST_SHOWN = 300;

/** A cell on one line of a table. */
export function shownText(cell: Cell | undefined): string {
  if (cell === null) return 'null';
  const text = cellText(cell);
  const start = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
  return start.replace(/\r\n?|\n/g, ' ↵ ');
}
