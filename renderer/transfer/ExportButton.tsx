import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ResultHandle } from '../../main/contract/results';
import { WRITE_FORMATS } from '../../operators/access/export';
import { IconButton } from '../ui/Button';
import { below, showMenu } from '../ui/menus';

export function ExportButton({
  handle,
  disabled,
}: {
  handle: ResultHandle;
  disabled: boolean;
}): ReactNode {
  const entries = Object.entries({ ...WRITE_FORMATS, sqlite: 'SQLite' }).map(([format, label]) => ({
    label: `${label}…`,
    run: async () => (await import('./export-actions')).exportResult(handle, format, label),
  }));
  return (
    <IconButton
      icon={Download}
      label="Export to a file"
      disabled={disabled}
      onClick={({ currentTarget }) => showMenu(below(currentTarget), entries)}
    />
  );
}
