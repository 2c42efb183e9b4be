import type { DuckDBConnection } from '@duckdb/node-api';
import { SluiceError } from '../../../operators/core/problem';
import type { Database } from '../../stores/tables/database';
import { Session, type Watcher } from '../../stores/tables/session';

export function consoleBusy(): SluiceError {
  return new SluiceError('console-busy', 'This console is still running.', {
    hint: 'Wait for it, or cancel.',
  });
}

/** One lasting connection for each console, which holds its temporary tables and settings. */
export class Consoles {
  private readonly connections = new Map<string, DuckDBConnection>();
  private readonly busy = new Set<string>();

  constructor(private readonly database: Database) {}

  async withSession<T>(
    id: string,
    watcher: Watcher,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    if (this.busy.has(id)) throw consoleBusy();
    this.busy.add(id);
    try {
      const connection = this.connections.get(id) ?? (await this.database.connect());
      this.connections.set(id, connection);
      return await work(new Session(connection, watcher));
    } finally {
      this.busy.delete(id);
    }
  }

  close(id: string): void {
    if (this.busy.has(id)) return;
    this.connections.get(id)?.closeSync();
    this.connections.delete(id);
  }

  closeAll(): void {
    for (const id of this.connections.keys()) this.close(id);
  }
}
