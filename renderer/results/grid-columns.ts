import type { ColDef, IHeaderParams, IInnerHeaderComponent } from 'ag-grid-community';
import type { Cell, GridSort } from '../../main/contract/results';
import { familyOf, type Column } from '../../operators/core/columns';
import { formatCount } from '../../operators/core/wording';
import { shownText } from './shown-text';

export const ROW_NUMBERS = 'row';
const CHARACTER_WIDTH = 7.6;
/** Tabular digits are wider than the average letter, and a number is useless without its end. */
const DIGIT_WIDTH = 8.2;
const SORT_MARK_WIDTH = 44;

/** The column's name above its type. Both are set as text, never as markup. */
class ColumnTitle implements IInnerHeaderComponent {
  private readonly element = document.createElement('span');

  init({ displayName, type, tags }: IHeaderParams & { type: string; tags: string[] }): void {
    const details = document.createElement('small');
    const marks = tags.map((tag) =>
      Object.assign(document.createElement('span'), { className: 'tag-mark', textContent: tag }),
    );
    details.append(...marks, type.toLowerCase());
    this.element.className = 'column-title';
    this.element.title = [`${displayName}: ${type}`, ...tags].join(', ');
    this.element.append(
      Object.assign(document.createElement('span'), { textContent: displayName }),
      details,
    );
  }

  getGui(): HTMLElement {
    return this.element;
  }

  refresh(): boolean {
    return false;
  }
}

function textWidth(text: string): number {
  const others = text.replace(/\d/g, '').length;
  return others * CHARACTER_WIDTH + (text.length - others) * DIGIT_WIDTH;
}

export function widthFor(
  { name, type }: Column,
  tags: string[],
  cells: (Cell | undefined)[],
  isSorted: boolean,
): number {
  const title = Math.max(name.length + 3, Math.min(type.length, 14) + tags.join('  ').length * 1.5);
  const widest = Math.max(
    title * CHARACTER_WIDTH + (isSorted ? SORT_MARK_WIDTH : 0),
    ...cells.map((cell) => textWidth(shownText(cell))),
  );
  return Math.round(Math.min(460, Math.max(76, widest + 24)));
}

export function rowNumberWidth(rows: number): number {
  return Math.max(44, formatCount(rows).length * 7 + 24);
}

export function columnDefinitions(
  columns: readonly Column[],
  tags: readonly string[][],
  sample: readonly Cell[][],
  sort: readonly GridSort[],
  isChosen: (row: number, column: number) => boolean,
): ColDef<Cell[]>[] {
  const numbers: ColDef<Cell[]> = {
    colId: ROW_NUMBERS,
    headerName: 'Row',
    headerClass: 'row-number',
    pinned: 'left',
    width: 44,
    sortable: false,
    resizable: false,
    suppressNavigable: true,
    cellClass: 'row-number',
    valueGetter: ({ node }) => formatCount((node?.rowIndex ?? 0) + 1),
  };
  const data = columns.map((column, index): ColDef<Cell[]> => {
    const family = familyOf(column.type);
    const sortIndex = sort.findIndex((key) => key.column === index);
    return {
      colId: String(index),
      headerName: column.name,
      headerClass: family === 'number' ? 'ag-right-aligned-header' : undefined,
      headerComponentParams: {
        innerHeaderComponent: ColumnTitle,
        innerHeaderComponentParams: { type: column.type, tags: tags[index] ?? [] },
      },
      width: widthFor(
        column,
        tags[index] ?? [],
        sample.map((row) => row[index]),
        sortIndex >= 0,
      ),
      ...(sortIndex >= 0
        ? { sortIndex, sort: sort[sortIndex]?.descending ? 'desc' : 'asc' }
        : { sort: null }),
      valueGetter: ({ data: row }) => shownText(row?.[index]),
      cellClass: family,
      cellClassRules: {
        missing: ({ data: row }) => row?.[index] === null,
        chosen: ({ rowIndex }) => isChosen(rowIndex, index),
      },
    };
  });
  return [numbers, ...data];
}
