import path from 'node:path';
import { expect } from 'vitest';
import type { ScriptReport } from '../main/contract/tables';
import { LANGUAGES, type LanguageId } from '../operators/core/languages';
import { useEngine } from './engine';
import { MARKER, useOutside } from './outside';

/** An engine, what lies outside its workspace, and ways to try to get there. */
export function useConfinement() {
  const sluice = useEngine();
  const outside = useOutside();

  /** Fills in `$OUT` (the folder outside), `$UP` (a relative way there), `$URL` and `$PORT`. */
  function filled<T>(value: T): T {
    return JSON.parse(
      JSON.stringify(value)
        .replaceAll('$OUT', outside.folder)
        .replaceAll('$UP', path.relative(sluice.folder, outside.folder))
        .replaceAll('$URL', outside.url('a.csv'))
        .replaceAll('$PORT', String(outside.port)),
    );
  }

  async function problemIn(language: LanguageId, text: string, more = {}) {
    const input = filled({ console: 'test', text, remember: false, variables: {}, ...more });
    const report = (await sluice.engine.receive(
      LANGUAGES[language].call,
      input,
      {},
    )) as ScriptReport;
    expect(JSON.stringify(report)).not.toContain(MARKER);
    return report.problem;
  }

  /** The cases that do not fail with their code, which is `untrusted` unless they say otherwise. */
  async function surprises<Case>(
    cases: [Case, code?: string][],
    attempt: (each: Case) => Promise<{ code: string } | undefined>,
  ) {
    const found = [];
    for (const [each, expected = 'untrusted'] of cases) {
      const code = (await attempt(filled(each)))?.code;
      if (code !== expected) found.push([each, code]);
    }
    return found;
  }

  return { sluice, outside, filled, problemIn, surprises };
}
