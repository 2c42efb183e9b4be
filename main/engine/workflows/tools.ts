import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { catalogue } from '../../../operators/catalogue';
import type { LanguageId } from '../../../operators/core/languages';
import { fillText } from '../../../operators/core/parameters';
import {
  located,
  locating,
  notice,
  problemOf,
  SluiceError,
  withoutSpan,
  type Problem,
} from '../../../operators/core/problem';
import { allOperators, type Parameter } from '../../../operators/core/process';
import type { StepResult, StepTools } from '../../../operators/core/steps';
import { titleOf } from '../../../operators/core/wiring';
import { listed, quoted } from '../../../operators/core/wording';
import type { RunReport } from '../../contract/processes';
import { matchFiles } from '../../formats/file-load';
import { readProcess } from '../../stores/workspace/process-files';
import { mayRunShell } from '../../stores/workspace/trust';
import type { AnyCall } from '../handlers/handlers';
import { jobOf, type Job } from '../job';
import { runParagraph } from '../notebooks/paragraphs';
import type { ProcessSource } from '../planning/process-job';
import type { Resources } from '../resources';
import { noticesOf, rowsIn, rowsOf, type AnyReport } from '../runs/script-account';

export interface Workplace {
  resources: Resources;
  call: AnyCall;
  /** The workflow's own file, and then those of the workflows that run it. */
  callers: [string, ...string[]];
  run: (source: ProcessSource, job: Job) => Promise<RunReport>;
}

async function runScript(
  { resources, call, callers: [file] }: Workplace,
  language: LanguageId,
  script: string,
  parameters: Parameter[],
  job: Job,
): Promise<StepResult> {
  const [name, prefix] = [randomUUID(), `%${language} `];
  const { text, report } = await runParagraph(
    call,
    { file, name },
    prefix + script,
    parameters,
    job,
  );
  const { outcomes = [], output } = report as AnyReport;
  for (const { handle } of outcomes) resources.results.release(handle?.id ?? '');
  resources.consoles.close(`notebook ${name}`);
  if (language === 'mongo') {
    await call(
      'mongo.release',
      { ids: outcomes.flatMap(({ cursor }) => cursor?.id ?? []) },
      jobOf({}),
    );
    await call('mongo.close', { console: `notebook ${name}` }, jobOf({}));
  }
  if (report.problem) {
    const { span, hint = output?.trim().slice(-500) || undefined } = report.problem;
    // Places in the filled-in text are not places in what the user wrote.
    const shifted =
      span && text.endsWith(script)
        ? { start: span.start - prefix.length, end: span.end - prefix.length }
        : undefined;
    throw SluiceError.from({
      ...report.problem,
      hint,
      span: shifted,
      setting: ['script'],
      fixes: undefined,
    });
  }
  const said = [...outcomes.map(({ summary, printed }) => summary ?? printed), output].flatMap(
    (each) => each?.trim().slice(-2000) || [],
  );
  return {
    rows: rowsOf(report),
    notices: [...noticesOf(report), ...said.map((each) => notice('said', each))],
  };
}

async function processToRun(
  { resources, callers }: Workplace,
  name: string,
  values: { name: string; value: string }[],
): Promise<ProcessSource> {
  const folder = path.dirname(callers[0]);
  const file = resources.workspace.document(path.resolve(folder, name));
  if (callers.includes(file))
    throw new SluiceError('cycle', `${quoted(name)} would run itself without end.`, {
      setting: ['file'],
    });
  const process = await readProcess(file).catch(locating({ setting: ['file'] }));
  for (const [at, { name: wanted, value }] of values.entries()) {
    const parameter = process.parameters.find((each) => each.name === wanted);
    if (!parameter)
      throw new SluiceError(
        'unknown-parameter',
        `${quoted(name)} has no parameter ${quoted(wanted)}.`,
        {
          hint: `It has ${listed(process.parameters.map((each) => each.name)) || 'none'}.`,
          setting: ['parameters', at, 'name'],
        },
      );
    parameter.value = parameter.type === 'file' ? path.resolve(folder, value) : value;
  }
  return { path: file, process };
}

async function runInner(
  { resources, run }: Workplace,
  source: ProcessSource,
  job: Job,
): Promise<StepResult> {
  // The inner process's operators are not on this canvas, so they are named in the text.
  const named = ({ code, severity, message, hint, operator: id }: Problem): Problem => {
    const operator = allOperators(source.process).find((each) => each.id === id);
    return {
      code,
      severity,
      hint,
      message: operator ? `${titleOf(operator, catalogue)}: ${message}` : message,
    };
  };
  const { results, notices } = await run(source, job).catch((error: unknown) => {
    throw SluiceError.from(named(problemOf(error)), error);
  });
  for (const { handle } of results) resources.results.release(handle.id);
  const stored = notices.filter(({ code }) => code === 'stored').map(({ message }) => message);
  return { notices: notices.map(named), rows: rowsIn(stored) ?? results[0]?.handle.rows };
}

export function toolsFor(
  place: Workplace,
  parameters: Parameter[],
  signal: AbortSignal,
): StepTools {
  const job = jobOf({ signal });
  const { resources, callers } = place;
  return {
    runScript: (language, script) => runScript(place, language, script, parameters, job),
    runProcess: async (file, values) =>
      runInner(place, await processToRun(place, file, values), job),
    holds: (condition) =>
      resources.workspace.database.withSession(job, async (session) => {
        const rows = await session
          .cells(`SELECT (${condition}) IS TRUE`)
          .catch((error: unknown) => {
            throw withoutSpan(error, { setting: ['condition'] });
          });
        return rows[0]?.[0] === true;
      }),
    files: (pattern) =>
      /[*?]/.test(pattern)
        ? matchFiles(path.dirname(callers[0]), [pattern], resources.workspace).catch(
            (error: unknown) => {
              if (problemOf(error).code === 'missing-file') return [];
              throw error;
            },
          )
        : Promise.reject(needsPattern(pattern)),
    send: async (mail) => (await import('./mail')).sendMail(resources, callers[0], mail, job),
  };
}

function needsPattern(pattern: string): SluiceError {
  return new SluiceError('bad-setting', `${quoted(pattern)} is not a pattern: it has no *.`, {
    hint: `Such as ${pattern.replace(/\/$/, '')}/*.csv`,
    setting: ['pattern'],
  });
}

/** Tools that change nothing. They do not look for tables, which earlier steps may yet make. */
export function checkingTools(
  place: Workplace,
  parameters: Parameter[],
  { signal }: Job,
): StepTools {
  const { resources } = place;
  const checkSql = (sql: string): Promise<void> =>
    resources.workspace.database.withSession({ signal }, (session) => session.checkSyntax(sql));
  return {
    async runScript(language, script) {
      if (language === 'sh' && !mayRunShell(resources.workspace.folder))
        throw new SluiceError(
          'untrusted',
          'A shell runs only in a workspace that you have trusted.',
          {
            hint: 'If you know what its processes do, press Run and choose Trust, or run: sluice trust',
            setting: ['language'],
          },
        );
      try {
        fillText(script, parameters);
        if (script.includes('%{')) return {};
        if (language === 'sql') await checkSql(script);
        if (language === 'hive')
          (await import('../../languages/hive/parse')).checkHiveSyntax(script);
        return {};
      } catch (error) {
        throw located(error, { setting: ['script'] });
      }
    },
    runProcess: async (file, values) => (await processToRun(place, file, values), {}),
    holds: async (condition) => {
      await checkSql(`SELECT (${condition})`).catch((error: unknown) => {
        throw withoutSpan(error, { setting: ['condition'] });
      });
      return true;
    },
    files: async (pattern) => {
      if (!/[*?]/.test(pattern)) throw needsPattern(pattern);
      return [];
    },
    send: async (mail) => (await (await import('./mail')).checkMail(resources, mail), {}),
  };
}
