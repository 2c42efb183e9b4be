// The console's own code loads only when one of these is called.
import { baseName } from '../../operators/core/file-names';

export async function queryConnection(name: string, text = '', title = name): Promise<void> {
  const { CONNECTION, showConsole, runConsole } = await import('./consoles');
  await showConsole(text, title, CONNECTION + name);
  await runConsole();
}

export async function querySqliteFile(file: string, text = ''): Promise<void> {
  const { SQLITE, showConsole, runConsole } = await import('./consoles');
  await showConsole(text, baseName(file), SQLITE + file);
  await runConsole();
}
