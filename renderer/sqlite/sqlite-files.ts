import { z } from 'zod';
import { create } from 'zustand';
import type { TableInfo } from '../../main/contract/tables';
import { problemOf, type Problem } from '../../operators/core/problem';
import { remembered } from '../engine/autosave';
import { call } from '../engine/client';
import { useWorkspace } from '../engine/workspace-data';

interface SqliteFiles {
  /** The files that the repository shows. They stay where they are. */
  files: string[];
  tables: Record<string, { location?: string; tables: TableInfo[]; problem?: Problem } | undefined>;
}

export const useSqliteFiles = create<SqliteFiles>(() => ({ files: [], tables: {} }));

export async function refreshSqliteFile(file: string): Promise<void> {
  const listing = await call('sqlite.tables', { file }).catch((error: unknown) => ({
    tables: [],
    problem: problemOf(error),
  }));
  useSqliteFiles.setState(({ tables }) => ({ tables: { ...tables, [file]: listing } }));
}

export async function linkSqliteFile(chosen: string): Promise<void> {
  const { file, ...listing } = await call('sqlite.tables', { file: chosen });
  useSqliteFiles.setState(({ files, tables }) => ({
    files: [...new Set([...files, file])],
    tables: { ...tables, [file]: listing },
  }));
}

export async function restoreSqliteFiles(): Promise<void> {
  const files = await remembered(
    'sqlite-files',
    z.array(z.string()),
    useSqliteFiles,
    (state) => state.files,
  );
  if (files) useSqliteFiles.setState({ files });
  useWorkspace.subscribe((now, before) => {
    if (now.version !== before.version)
      for (const file of Object.keys(useSqliteFiles.getState().tables))
        void refreshSqliteFile(file);
  });
}
