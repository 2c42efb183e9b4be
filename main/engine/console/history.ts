import { withoutPasswords } from '../../../operators/core/redaction';
import type { HistoryEntry } from '../../contract/tables';
import { readState, writeState } from '../../stores/workspace/saved-state';
import type { Workspace } from '../../stores/workspace/workspace';

const MOST_ENTRIES = 1000;
const LONGEST_ENTRY = 100_000;

/** The scripts run from the window's consoles, newest first. */
export class History {
  private entries: Promise<HistoryEntry[]> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly name = 'sql-history',
  ) {}

  list(): Promise<HistoryEntry[]> {
    return (this.entries ??= readState(this.workspace, this.name).then((saved) =>
      Array.isArray(saved) ? (saved as HistoryEntry[]) : [],
    ));
  }

  async add(typed: string, failed: boolean): Promise<void> {
    if (typed.length > LONGEST_ENTRY || typed.trim() === '') return;
    const text = withoutPasswords(typed);
    const entry = { text, at: new Date().toISOString(), failed };
    this.entries = this.list().then((entries) =>
      [entry, ...entries.filter((each) => each.text !== text)].slice(0, MOST_ENTRIES),
    );
    await writeState(this.workspace, this.name, await this.entries);
  }
}
