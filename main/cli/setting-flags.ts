import { Option } from 'commander';
import { spelledWord } from '../../operators/core/command-words';
import type { Fields, RawSettings } from '../../operators/core/fields';
import { problemOf, withHint, type Problem } from '../../operators/core/problem';
import { describeProblem, Reported } from './problems';

const dashed = (name: string): string =>
  name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** Flags that are an operator's settings under the same names. */
export class SettingFlags {
  readonly options: Option[];

  /** `others` words a fix to a setting that has a flag of another form. */
  constructor(
    fields: Fields,
    private readonly descriptions: Record<string, string>,
    private readonly others: Record<string, (value: unknown) => string>,
  ) {
    this.options = Object.entries(descriptions).map(([name, description]) => {
      const spec = fields[name];
      const option = new Option(
        `--${dashed(name)} <${spec?.kind === 'choice' ? 'choice' : 'value'}>`,
        description,
      );
      return spec?.kind === 'choice'
        ? option.choices(Object.keys(spec.options).filter((key) => key !== 'auto'))
        : option;
    });
  }

  settingsFrom(options: RawSettings): RawSettings {
    return Object.fromEntries(
      Object.keys(this.descriptions).flatMap((name) =>
        name in options ? [[name, options[name]]] : [],
      ),
    );
  }

  /** Words a problem's one-click fixes as the flags that do the same. */
  describe(problem: Problem): string {
    const flags = (problem.fixes ?? []).flatMap((fix) => {
      if (fix.kind !== 'set') return [];
      const setting = String(fix.setting[0]);
      if (setting in this.descriptions)
        return `--${dashed(setting)} ${spelledWord(String(fix.value))}`;
      return this.others[setting]?.(fix.value) || [];
    });
    return describeProblem(
      flags.length ? withHint(problem, `Try ${flags.join(' or ')}.`) : problem,
    );
  }

  readonly report = (error: unknown): never => {
    throw new Reported(this.describe(problemOf(error)));
  };
}

/** Gathers the values of a flag that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
