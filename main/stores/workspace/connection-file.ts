import { existsSync } from 'node:fs';
import { z } from 'zod';
import { connectionSchema, type Connection } from '../../../operators/core/connection';
import { checkHeading, jsonText, parseWith } from '../../../operators/core/saved-json';
import { readText, saveText } from '../../formats/text-file';
import { type Workspace } from './workspace';

export const CONNECTIONS_FILE = 'connections.json';
const FORMAT = 'sluice-connections';
const VERSION = 1;
const fileSchema = z.object({ connections: z.array(connectionSchema) });

export async function readConnections(workspace: Workspace): Promise<Connection[]> {
  const file = workspace.resolve(CONNECTIONS_FILE);
  if (!existsSync(file)) return [];
  const json = checkHeading(
    await readText(file),
    CONNECTIONS_FILE,
    'list of connections',
    FORMAT,
    VERSION,
  );
  return parseWith(fileSchema, json, CONNECTIONS_FILE).connections;
}

export function connectionsText(connections: Connection[]): string {
  const json = { format: FORMAT, version: VERSION, ...fileSchema.parse({ connections }) };
  return jsonText(json);
}

export function writeConnections(workspace: Workspace, connections: Connection[]): Promise<void> {
  return saveText(workspace.resolve(CONNECTIONS_FILE), connectionsText(connections));
}
