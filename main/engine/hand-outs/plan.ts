import { statSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { collectionName } from '../../../operators/core/bson/namespace';
import { warning } from '../../../operators/core/problem';
import { NOTES_FILE, notesText, readNotes } from '../../stores/catalog/notes';
import {
  DOCUMENTS_FOLDER,
  fileOf,
  storedNamespaces,
} from '../../stores/documents/collection-files';
import { FILES } from '../../stores/files/files-area';
import type { Session } from '../../stores/tables/session';
import {
  CONNECTIONS_FILE,
  connectionsText,
  readConnections,
} from '../../stores/workspace/connection-file';
import { DocumentFiles } from '../../stores/workspace/document-files';
import { JOBS } from '../../stores/workspace/job-files';
import { isInside } from '../../stores/workspace/paths';
import { readProcess } from '../../stores/workspace/process-files';
import { MANIFEST, MANIFEST_TEXT, type Workspace } from '../../stores/workspace/workspace';
import { Contents } from './contents';
import { Needs } from './needs';
import { Records } from './records';
import { definitionsIn, isOurs, type Definition } from './tables';

const PASSWORD_FILE =
  /password-file(?:=|[\s,"]+)(?:file:(?:\/\/)?)?(\\"[^"]+\\"|'[^']+'|[^\s'"\\]+)/g;
const FULL_PATH = /(?<=['"]|jdbc:sqlite:)(?:\/|[a-z]:[\\/])[^'"\n]+/gi;
const NOUNS = { TABLE: 'table', VIEW: 'view', MACRO: 'macro', 'MACRO TABLE': 'macro' };
const LANGUAGE_FOLDERS = { cypher: 'graph', sparql: 'rdf' } as const;

export interface Plan {
  contents: Contents;
  definitions: Definition[];
  collections: string[];
  /** Absent for one process, whose tags and lineage stay behind. */
  records?: Records;
}

async function addNeeded(workspace: Workspace, contents: Contents, needs: Needs): Promise<void> {
  const addIfThere = async (name: string): Promise<void> => {
    const file = path.resolve(workspace.folder, name);
    if (isInside(workspace.folder, file) && file !== workspace.folder)
      await contents.addMatches(workspace.folder, name);
  };
  for (const each of needs.paths())
    for (const name of [each, `${FILES}/${each}`]) await addIfThere(name);
  for (const language of ['cypher', 'sparql'] as const)
    if (needs.hasLanguage(language)) await addIfThere(LANGUAGE_FOLDERS[language]);
  for (const job of await new DocumentFiles(workspace, JOBS).list())
    if (needs.mention(path.basename(job, JOBS.suffix))) await addIfThere(job);
  const connections = (await readConnections(workspace)).filter(({ name }) =>
    needs.hasConnection(name),
  );
  for (const { kind, database } of connections)
    if (kind === 'sqlite' && database) await addIfThere(database);
  if (connections.length > 0) contents.addText(CONNECTIONS_FILE, connectionsText(connections));
}

/** Sqoop reads a password from whichever file its command names. */
function removePasswordFiles(workspace: Workspace, contents: Contents): void {
  for (const [name, text] of contents.texts)
    for (const [, written = ''] of text.matchAll(PASSWORD_FILE)) {
      const named = written.replace(/^(\\"|')|(\\"|')$/g, '');
      for (const file of [named, path.join(path.dirname(name), named), path.join(FILES, named)])
        contents.remove(path.resolve(workspace.folder, file), 'it holds a password');
    }
}

/** Paths inside code are not rewritten, so the user should know of those that will lead nowhere. */
function noteFullPaths(workspace: Workspace, contents: Contents, definitions: Definition[]): void {
  const texts = [
    ...definitions.map(({ kind, fullName, body }) => [`The ${NOUNS[kind]} ${fullName}`, body]),
    ...contents.texts,
  ];
  const isHere = (file: string): boolean =>
    isInside(os.homedir(), file) || (workspace.has(file) && statSync(file).isFile());
  for (const [subject, text = ''] of texts)
    for (const file of new Set(text.match(FULL_PATH)))
      if (isHere(file))
        contents.notices.push(
          warning('full-path', `${subject} names ${file} by its full path.`, {
            hint: 'That will not work in the hand-out. Import the file, or use a file parameter.',
          }),
        );
}

async function recordsOf(
  workspace: Workspace,
  session: Session,
  contents: Contents,
): Promise<Records> {
  const records = await Records.read(session, (file) => contents.nameOf(file));
  if (contents.entries.has(NOTES_FILE))
    contents.addText(NOTES_FILE, notesText(records.notes(await readNotes(workspace))));
  return records;
}

/** What goes into a hand-out of the workspace, or of one of its processes. */
export async function planHandOut(
  workspace: Workspace,
  session: Session,
  process: string | undefined,
): Promise<Plan> {
  const contents = new Contents(workspace);
  const documents = workspace.resolve(DOCUMENTS_FOLDER);
  let definitions = (await definitionsIn(session)).filter((each) => !isOurs(each));
  let namespaces = storedNamespaces(documents);
  if (process === undefined) await contents.add(workspace.folder);
  else {
    const file = workspace.document(process);
    await readProcess(file);
    await contents.addProcess(file);
    const needs = new Needs(contents.processes, definitions);
    definitions = definitions.filter((each) => needs.definitions.has(each));
    namespaces = namespaces.filter((each) => needs.hasCollection(each));
    for (const each of namespaces) await contents.add(fileOf(documents, each));
    await addNeeded(workspace, contents, needs);
  }
  const records = process === undefined ? await recordsOf(workspace, session, contents) : undefined;
  if (!records) contents.entries.delete(NOTES_FILE);
  removePasswordFiles(workspace, contents);
  noteFullPaths(workspace, contents, definitions);
  contents.entries.set(MANIFEST, { text: MANIFEST_TEXT });
  return { contents, definitions, collections: namespaces.map(collectionName), records };
}
