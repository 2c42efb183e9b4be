import {
  CellStyleModule,
  ColumnApiModule,
  createGrid,
  InfiniteRowModelModule,
  RenderApiModule,
  RowApiModule,
  ScrollApiModule,
  themeQuartz,
  type CellEvent,
  type GridApi,
  type IGetRowsParams,
} from 'ag-grid-community';
import type { Cell, GridFilter, GridSort, ResultHandle } from '../../main/contract/results';
import { familyOf } from '../../operators/core/columns';
import { problemOf, type Problem } from '../../operators/core/problem';
import { call } from '../engine/client';
import { showMenu } from '../ui/menus';
import { STYLE_NONCE } from '../ui/nonce';
import { attempt } from '../ui/overlay-store';
import { contains, wholeTable, type CellPlace, type CellRange } from './cell-range';
import { columnDefinitions, ROW_NUMBERS, rowNumberWidth, widthFor } from './grid-columns';
import { copyCells, showValue } from './result-actions';

export interface GridEvents {
  onSort(sort: GridSort[]): void;
  onFilter(filter: GridFilter): void;
  onProblem(problem: Problem): void;
}

type PointerOnCell = Pick<CellEvent<'cellMouseDown'>, 'rowIndex' | 'column' | 'event'>;

const PAGE_ROWS = 100;
const MODULES = [
  InfiniteRowModelModule,
  CellStyleModule,
  ColumnApiModule,
  RenderApiModule,
  RowApiModule,
  ScrollApiModule,
];

const theme = themeQuartz.withParams({
  browserColorScheme: 'inherit',
  accentColor: 'var(--accent)',
  backgroundColor: 'var(--surface)',
  foregroundColor: 'var(--ink)',
  borderColor: 'var(--line)',
  headerBackgroundColor: 'var(--surface)',
  rowHoverColor: 'var(--hover)',
  fontFamily: 'inherit',
  fontSize: 12.5,
  dataFontSize: 12.5,
  headerFontSize: 12.5,
  headerFontWeight: 600,
  cellHorizontalPadding: 10,
  wrapperBorder: false,
  wrapperBorderRadius: 0,
});

/** Drives AG Grid over a result's pages, and adds what its free edition lacks: ranges and copying. */
export class GridController {
  private readonly api: GridApi<Cell[]>;
  private handle: ResultHandle | undefined;
  private wanted: ResultHandle | undefined;
  private shape = '';
  private firstPage: Cell[][] = [];
  private range: CellRange | undefined;
  private isExtending = false;
  private hasLaterPages = false;
  private readonly sizedByHand = new Set<string>();

  constructor(
    private readonly host: HTMLElement,
    private readonly events: GridEvents,
  ) {
    this.api = createGrid<Cell[]>(
      host,
      {
        theme,
        styleNonce: STYLE_NONCE,
        rowModelType: 'infinite',
        cacheBlockSize: PAGE_ROWS,
        maxBlocksInCache: 12,
        rowHeight: 26,
        headerHeight: 40,
        rowBuffer: 4,
        animateRows: false,
        suppressMovableColumns: true,
        suppressScrollOnNewData: true,
        suppressNoRowsOverlay: true,
        defaultColDef: { cellDataType: false },
        onSortChanged: ({ source }) =>
          source === 'uiColumnSorted' && events.onSort(this.currentSort()),
        onColumnResized: ({ source, column }) =>
          source === 'uiColumnResized' && column && this.sizedByHand.add(column.getColId()),
        onCellMouseDown: (event) => this.pressed(event),
        onCellMouseOver: (event) =>
          (event.event as MouseEvent).buttons === 1 && this.choose(this.placeOf(event), true),
        onCellDoubleClicked: (event) => this.open(this.placeOf(event)),
        onCellContextMenu: (event) => this.showActions(event),
        // Tab leaves the grid, rather than visit every cell. The arrow keys move within it.
        tabToNextCell: () => false,
        tabToNextHeader: () => false,
        // From the heading of the row numbers, where Tab would land, the down arrow leads nowhere.
        focusGridInnerElement: ({ api }) => {
          api.setFocusedHeader('0');
          return true;
        },
        navigateToNextCell: ({ nextCellPosition: next }) => {
          if (next && next.rowIndex >= 0)
            this.choose(
              { row: next.rowIndex, column: Number(next.column.getColId()) },
              this.isExtending,
            );
          return next;
        },
      },
      { modules: MODULES },
    );
    host.addEventListener('keydown', (event) => this.keyPressed(event), true);
  }

  /** The rows on show stay until the first page of the new ones has come, so nothing flickers. */
  async show(handle: ResultHandle, sort: readonly GridSort[], tags: string[][]): Promise<void> {
    this.wanted = handle;
    const firstPage = await this.page(handle, 0);
    if (!firstPage || this.wanted !== handle) return;
    const shape = JSON.stringify([handle.columns, tags]);
    const isSameShape = this.shape === shape;
    this.shape = shape;
    const hadRows = this.firstPage.length > 0;
    [this.handle, this.firstPage, this.range] = [handle, firstPage, undefined];
    if (!isSameShape || !hadRows || JSON.stringify(sort) !== JSON.stringify(this.currentSort())) {
      this.sizedByHand.clear();
      const isChosen = (row: number, column: number): boolean =>
        !!this.range && contains(this.range, row, column);
      this.api.setGridOption(
        'columnDefs',
        columnDefinitions(handle.columns, tags, firstPage, sort, isChosen),
      );
    }
    this.api.setColumnWidths([{ key: ROW_NUMBERS, newWidth: rowNumberWidth(handle.rows) }]);
    if (this.api.getDisplayedRowCount() > 0) this.api.ensureIndexVisible(0);
    // A new source blanks the grid for a frame. A refresh does not, but keeps other pages' old rows.
    if (isSameShape && hadRows && !this.hasLaterPages) return this.api.refreshInfiniteCache();
    this.hasLaterPages = false;
    this.api.setGridOption('datasource', {
      getRows: (request) => void this.supply(this.handle ?? handle, request),
    });
  }

  destroy(): void {
    this.wanted = undefined;
    this.api.destroy();
  }

  private async page(handle: ResultHandle, offset: number): Promise<Cell[][] | undefined> {
    try {
      return await call('result.page', { id: handle.id, offset, limit: PAGE_ROWS });
    } catch (error) {
      // A result that has been replaced meanwhile is no longer anyone's concern.
      if (this.wanted === handle) this.events.onProblem(problemOf(error));
      return undefined;
    }
  }

  private async supply(handle: ResultHandle, request: IGetRowsParams): Promise<void> {
    this.hasLaterPages ||= request.startRow > 0;
    const rows =
      request.startRow === 0 ? this.firstPage : await this.page(handle, request.startRow);
    if (rows) request.successCallback(rows, handle.rows);
    else request.failCallback();
    if (rows && this.wanted === handle) this.makeRoom(handle, rows);
  }

  /** Widens columns for longer numbers than the first page had, and for the mark of a sort. */
  private makeRoom({ columns }: ResultHandle, rows: Cell[][]): void {
    const widths = this.api.getColumnState().flatMap(({ colId: key, width, sort }) => {
      const column = columns[Number(key)];
      if (!column || this.sizedByHand.has(key)) return [];
      const cells = familyOf(column.type) === 'number' ? rows.map((row) => row[Number(key)]) : [];
      const newWidth = widthFor(column, [], cells, !!sort);
      return newWidth > (width ?? 0) ? [{ key, newWidth }] : [];
    });
    if (widths.length > 0) this.api.setColumnWidths(widths);
  }

  private currentSort(): GridSort[] {
    return this.api
      .getColumnState()
      .filter(({ sort }) => sort)
      .toSorted((left, right) => (left.sortIndex ?? 0) - (right.sortIndex ?? 0))
      .map(({ colId, sort }) => ({ column: Number(colId), descending: sort === 'desc' }));
  }

  private get lastColumn(): number {
    return (this.handle?.columns.length ?? 1) - 1;
  }

  /** A row's number stands for the end of that row. */
  private placeOf({ rowIndex, column }: PointerOnCell): CellPlace {
    const id = column.getColId();
    return { row: rowIndex ?? 0, column: id === ROW_NUMBERS ? this.lastColumn : Number(id) };
  }

  private choose(head: CellPlace, extend: boolean, anchor = head): void {
    this.range = { anchor: extend ? (this.range?.anchor ?? anchor) : anchor, head };
    this.api.refreshCells({ force: true });
  }

  private pressed(event: PointerOnCell): void {
    const { button, shiftKey } = event.event as MouseEvent;
    const place = this.placeOf(event);
    if (button !== 0 && this.range && contains(this.range, place.row, place.column)) return;
    this.choose(
      place,
      shiftKey,
      event.column.getColId() === ROW_NUMBERS ? { ...place, column: 0 } : place,
    );
  }

  private cellAt({ row, column }: CellPlace): Cell | undefined {
    return this.api.getDisplayedRowAtIndex(row)?.data?.[column];
  }

  private open(place: CellPlace): void {
    const cell = this.cellAt(place);
    if (cell !== undefined)
      attempt(() => showValue(this.handle?.columns[place.column]?.name ?? '', cell));
  }

  private copy(header: boolean): void {
    const { handle, range } = this;
    if (handle && range) attempt(() => copyCells(handle, range, header));
  }

  private keyPressed(event: KeyboardEvent): void {
    this.isExtending = event.shiftKey;
    if (!this.host.querySelector('.ag-cell:focus')) return;
    const key = (event.ctrlKey || event.metaKey ? '^' : '') + event.key.toLowerCase();
    const focused = this.api.getFocusedCell();
    const place = { row: focused?.rowIndex ?? 0, column: Number(focused?.column.getColId()) || 0 };
    if (!this.range || !contains(this.range, place.row, place.column)) this.choose(place, false);
    if (key === '^c') this.copy(event.shiftKey);
    else if (key === 'enter') this.open(place);
    else if (key === '^a') {
      const { anchor, head } = wholeTable(this.handle?.rows ?? 0, this.lastColumn + 1);
      this.choose(head, false, anchor);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  private showActions(event: PointerOnCell): void {
    const place = this.placeOf(event);
    const cell = this.cellAt(place);
    const isPlain = cell !== undefined && (cell === null || typeof cell !== 'object');
    const filter = (keep: boolean): void => {
      const tests =
        cell === null ? (['present', 'missing'] as const) : (['differs', 'equals'] as const);
      this.events.onFilter({
        column: place.column,
        test: tests[keep ? 1 : 0],
        value: typeof cell === 'object' ? '' : String(cell),
      });
    };
    showMenu(
      event.event as MouseEvent,
      [
        { label: 'Copy', run: () => this.copy(false) },
        { label: 'Copy with Column Names', run: () => this.copy(true) },
        { label: 'Show Whole Value', run: () => this.open(place) },
      ],
      [
        { label: 'Keep Rows with This Value', disabled: !isPlain, run: () => filter(true) },
        { label: 'Hide Rows with This Value', disabled: !isPlain, run: () => filter(false) },
      ],
    );
  }
}
