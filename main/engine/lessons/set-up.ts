import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { problemOf, SluiceError } from '../../../operators/core/problem';
import { broken } from '../../../operators/core/saved-json';
import { identifier } from '../../../operators/core/sql';
import { quoted } from '../../../operators/core/wording';
import { applyChanges, type Lesson } from '../../contract/lesson-format';
import { explainFor } from '../../formats/file-errors';
import { writeWhole } from '../../formats/whole-file';
import { filesAreaPath } from '../../stores/files/files-area';
import { DocumentFiles, readDocument } from '../../stores/workspace/document-files';
import { portablePath } from '../../stores/workspace/paths';
import { claim, folderOf, removeBelongings } from './belongings';
import type { Desk } from './desk';
import { readProgress, saveProgress, type Progress } from './progress';
import { kindOf, locate, type OpenLesson } from './shelf';

/** Puts a lesson's data and documents in the workspace. */
class SetUp {
  private readonly folder: string;
  /** The source of each file that has been copied, by its name. */
  private readonly copied = new Map<string, string>();

  constructor(
    private readonly desk: Desk,
    private readonly open: OpenLesson,
  ) {
    this.folder = filesAreaPath(desk.resources.workspace, folderOf(open.id));
  }

  private async copy(named: string, from?: string): Promise<string> {
    const source = await locate(this.open, named, from);
    const name = path.basename(source);
    if ((this.copied.get(name.toLowerCase()) ?? source) !== source)
      throw broken(path.basename(this.open.file), `two of its files are called ${quoted(name)}.`);
    this.copied.set(name.toLowerCase(), source);
    const copy = filesAreaPath(this.desk.resources.workspace, `${folderOf(this.open.id)}/${name}`);
    await mkdir(this.folder, { recursive: true }).catch(explainFor(this.folder));
    // Read and written, not copied: in the installed app the data lies inside an archive.
    if (!existsSync(copy))
      await writeWhole(copy, await readFile(source).catch(explainFor(named))).catch(
        explainFor(copy),
      );
    return copy;
  }

  async data({ owns }: Progress): Promise<void> {
    const { desk } = this;
    const { id, lesson } = this.open;
    await mkdir(this.folder, { recursive: true }).catch(explainFor(this.folder));
    for (const file of lesson.files) await this.copy(file);
    for (const schema of new Set(owns.tables.flatMap((name) => /^[^.]+(?=\.)/.exec(name) ?? [])))
      await desk.run({ in: 'sql', script: `CREATE SCHEMA IF NOT EXISTS ${identifier(schema)}` });
    for (const [name, named] of Object.entries(lesson.tables)) {
      const settings = { file: await this.copy(named) };
      desk.hold((await desk.call('table.import', { name, mode: 'create', settings })).handle);
    }
    const files = await Promise.all(lesson.triples.map((named) => this.copy(named)));
    if (files.length > 0)
      await desk.call('rdf.import', { files, name: `lesson ${id}`, mode: 'replace' });
    for (const [at, script] of lesson.setup.entries()) {
      await desk.run(script).catch((error: unknown) => {
        const { message, span: _, ...problem } = problemOf(error);
        const whole = `Script ${at + 1} of the lesson’s setup failed: ${message}`;
        throw SluiceError.from({ ...problem, message: whole }, error);
      });
    }
  }

  /** Gives the path of the student's copy, whose file parameters lead to the lesson's folder. */
  async document({ name, file, set }: Lesson['documents'][number]): Promise<string> {
    const { workspace } = this.desk.resources;
    const kind = kindOf(file);
    const source = await locate(this.open, file);
    const document = await readDocument(kind, source);
    applyChanges(document, set);
    for (const parameter of document.parameters.filter(({ type }) => type === 'file')) {
      const copy = await this.copy(parameter.value, path.dirname(source));
      parameter.value = portablePath(workspace.resolve(kind.folder), copy);
    }
    return new DocumentFiles(workspace, kind).create(name, document);
  }
}

/** Makes the lesson ready. With `afresh`, what was done in it before is removed first. */
export async function setUp(desk: Desk, open: OpenLesson, afresh: boolean): Promise<Progress> {
  const { workspace } = desk.resources;
  const earlier = await readProgress(workspace, open.id);
  const owns = await claim(desk, open, earlier);
  const keeps = earlier?.isReady && !afresh;
  const progress: Progress = keeps
    ? { ...earlier, owns }
    : { isReady: false, owns, documents: earlier?.documents ?? {}, done: [] };
  const save = (): Promise<void> => saveProgress(workspace, open.id, progress);
  const work = new SetUp(desk, open);
  if (!keeps) {
    // The claim is on disk before anything is made, so that a crash leaves nothing unowned.
    await save();
    if (earlier) await removeBelongings(desk, open.id, earlier);
    progress.documents = {};
    await save();
    await work.data(progress);
  }
  for (const document of open.lesson.documents) {
    const copy = progress.documents[document.name];
    if (copy && existsSync(workspace.resolve(copy))) continue;
    progress.documents[document.name] = await work.document(document);
    await save();
  }
  progress.isReady = true;
  await save();
  return progress;
}
