import { existsSync } from 'node:fs';
import { z } from 'zod';
import { checkHeading, jsonText, parseWith } from '../../../operators/core/saved-json';
import { readText, saveText } from '../../formats/text-file';
import { type Workspace } from '../workspace/workspace';

export const NOTES_FILE = 'catalog.json';
const [FORMAT, VERSION] = ['sluice-catalog', 1];

/** Names are those of the time of the write `asOf`, so that later renames can be followed. */
const placeSchema = z.object({
  dataset: z.object({
    kind: z.enum(['table', 'collection', 'graph', 'rdf', 'file', 'remote']),
    name: z.string(),
  }),
  column: z.string().optional(),
  asOf: z.int(),
});
const notesSchema = z.object({
  tags: z.array(z.object({ name: z.string(), masks: z.boolean() })).default([]),
  marks: z.array(placeSchema.extend({ tag: z.string() })).default([]),
  /** `steps` are digests. A stop holds only for the steps that the user saw when setting it. */
  stops: z.array(placeSchema.extend({ tag: z.string(), steps: z.array(z.string()) })).default([]),
  descriptions: z.array(placeSchema.extend({ text: z.string() })).default([]),
});

export type Place = z.output<typeof placeSchema>;
/** What the user has said about the data, as opposed to what Sluice has seen. */
export type Notes = z.output<typeof notesSchema>;

export async function readNotes(workspace: Workspace): Promise<Notes> {
  const file = workspace.resolve(NOTES_FILE);
  const json = existsSync(file)
    ? checkHeading(await readText(file), file, 'catalog', FORMAT, VERSION)
    : {};
  return parseWith(notesSchema, json, file);
}

export const notesText = (notes: Notes): string =>
  jsonText({ format: FORMAT, version: VERSION, ...notes });

export function saveNotes(workspace: Workspace, notes: Notes): Promise<void> {
  return saveText(workspace.resolve(NOTES_FILE), notesText(notes));
}
