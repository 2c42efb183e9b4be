import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { setTrusted } from '../stores/workspace/trust';
import { withEngine, workspaceOf } from './context';

export function addTrustCommand(program: Command): void {
  program
    .command('trust')
    .description('let this workspace reach other folders and the network, and run shell paragraphs')
    .option('--revoke', 'take that back')
    .action((options: { revoke?: boolean }, command: Command) => {
      const folder = workspaceOf(command);
      // One that holds links does not open until it is trusted.
      if (!options.revoke && existsSync(folder)) return setTrusted(folder, true);
      return withEngine(command, ({ engine }) =>
        engine.call('workspace.trust', { trusted: !options.revoke }),
      );
    });
}
