import { notice, type Fix, type Problem } from '../../../operators/core/problem';
import type { ColumnType, ReadOptions } from '../../../operators/core/services';
import { quoted } from '../../../operators/core/wording';
import { formatReading, shortYearFormats } from './date-format';
import { DATE_READINGS, TWO_DIGIT_YEAR } from './date-readings';
import { GROUPED_CODE, NUMBER_READINGS } from './number-readings';
import {
  anyCase,
  castTo,
  matches,
  MISSING_MARKS,
  type Convention,
  type Plain,
  type Reading,
} from './reading';

const TRUE_OR_FALSE = `${anyCase('true')}|${anyCase('false')}`;

const READINGS: Reading[] = [
  ...NUMBER_READINGS,
  ...DATE_READINGS,
  {
    kind: 'boolean',
    type: 'BOOLEAN',
    pattern: TRUE_OR_FALSE,
    plain: [{ pattern: TRUE_OR_FALSE }],
    convert: castTo('BOOLEAN'),
  },
  {
    kind: 'boolean',
    type: 'BOOLEAN',
    pattern: `${TRUE_OR_FALSE}|${anyCase('yes|no|t|f|y|n')}|0|1`,
    convert: castTo('BOOLEAN'),
    onlyWhenAsked: true,
  },
];

const VALUES_COMPARED = 20;

const OPPOSITES: Record<Convention, Convention> = {
  '.': ',',
  ',': '.',
  'day-first': 'month-first',
  'month-first': 'day-first',
};

export const KIND_WORDS: Record<Reading['kind'], string> = {
  text: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  date: 'a date',
  timestamp: 'a date and time',
  time: 'a time',
};

const AMBIGUITIES = {
  date: {
    question: 'no row shows whether the day or the month comes first',
    setting: 'dateOrder',
    answers: { 'day-first': 'Day first', 'month-first': 'Month first' },
  },
  number: {
    question: 'no row shows whether the point or the comma marks decimals',
    setting: 'decimalMark',
    answers: { point: 'Decimal point', comma: 'Decimal comma' },
  },
};

/** Trimmed cells that say something: not empty, and no mark for a missing value. */
export function evidenceIn(cells: readonly (string | undefined)[]): string[] {
  const trimmed = new Set(cells.map((cell) => cell?.replace(/^ +| +$/g, '') ?? ''));
  return [...trimmed].filter((text) => text !== '' && !MISSING_MARKS.includes(text));
}

/** The narrowest reading that all the values fit. */
export function firstFitting(values: readonly string[]): Reading | undefined {
  if (values.length === 0) return undefined;
  return READINGS.find(
    (each) => !each.onlyWhenAsked && values.every((text) => matches(each, text)),
  );
}

/** Narrows down how a column of text is to be read, as its values are seen. */
export class ColumnTyping {
  private candidates: Reading[];
  /** The first value seen, and the one that ruled out the last reading. */
  private example: string | undefined;
  private spoiler: { text: string; of: Reading } | undefined;
  private values: string[] = [];

  constructor(
    readonly name: string,
    options: ReadOptions,
    /** The type that the user insists on. Values that do not fit it are rejected. */
    readonly demanded?: ColumnType,
  ) {
    const ruledOut = [options.decimalMark, options.dateOrder].map(
      (each) => each && OPPOSITES[each],
    );
    const spelled = options.dateFormat ? [formatReading(options.dateFormat)] : [];
    this.candidates = [...spelled, ...READINGS].filter(
      (reading) =>
        (demanded ? reading.kind === demanded : !reading.onlyWhenAsked) &&
        !(reading.convention && ruledOut.includes(reading.convention)),
    );
  }

  get isText(): boolean {
    return this.candidates.length === 0;
  }

  get hasEvidence(): boolean {
    return this.example !== undefined;
  }

  /** The best reading so far and, while the values leave it open, its opposite. */
  get contenders(): Reading[] {
    const [best] = this.candidates;
    if (!best || !(this.hasEvidence || this.demanded)) return [];
    const opposite = best.convention && OPPOSITES[best.convention];
    const rival = opposite && this.candidates.find((each) => each.convention === opposite);
    return rival && this.dependsOnConvention(best) ? [best, rival] : [best];
  }

  /** The convention that this column's values prove, if any. */
  get proven(): Convention | undefined {
    const [only, rival] = this.contenders;
    return only && !rival && this.dependsOnConvention(only) ? only.convention : undefined;
  }

  observe(values: readonly string[]): void {
    this.example ??= values[0];
    this.values = this.values.concat(values);
    for (const text of values) {
      if (!this.isText) this.narrow(text, (reading) => matches(reading, text));
    }
    if (this.holdsCodes) this.candidates = [];
  }

  /** Notes a value that the reading cannot convert. Returns whether another reading is left to try. */
  ruleOut(reading: Reading, text: string): boolean {
    this.values.push(text);
    return this.narrow(text, (each) => each !== reading && matches(each, text));
  }

  /** The reading to use, or none for text. `favoured` settles what the column's values leave open. */
  choose(favoured: readonly Convention[]): Reading | undefined {
    const { contenders } = this;
    if (contenders.length < 2) return contenders[0];
    const fitting = contenders.filter(
      ({ convention }) => convention && favoured.includes(convention),
    );
    return fitting.length === 1 ? fitting[0] : undefined;
  }

  /** The plain spelling that the column's first values have. */
  plainOf({ plain = [] }: Reading): Plain | undefined {
    const first = this.values.slice(0, VALUES_COMPARED);
    return plain.find((each) => first.every((text) => matches(each, text))) ?? plain[0];
  }

  /** Why a column that looks typed stays text. */
  explainText(): Problem | undefined {
    const { example = '', spoiler } = this;
    const stays = `${quoted(this.name)} stays text`;
    const [best, rival] = this.contenders;
    if (best && rival) {
      const { question, setting, answers } =
        AMBIGUITIES[/^(date|time)/.test(best.kind) ? 'date' : 'number'];
      const fixes = Object.entries(answers).map(([value, label]): Fix => ({
        kind: 'set',
        label,
        setting: [setting],
        value,
      }));
      const shown = this.values.find((text) => /[-/.,]/.test(text)) ?? example;
      return notice('ambiguous-column', `${stays}: ${question} in ${quoted(shown)}.`, { fixes });
    }
    if (this.demanded) return undefined;
    if (TWO_DIGIT_YEAR.test(example) && this.values.every((text) => TWO_DIGIT_YEAR.test(text))) {
      return notice(
        'ambiguous-column',
        `${stays}: the year in ${quoted(example)} has only two digits.`,
        {
          hint: 'Give its date format. The years 69 to 99 are then read as 19xx.',
          fixes: shortYearFormats(example).map((value): Fix => ({
            kind: 'set',
            label: `Read as ${value}`,
            setting: ['dateFormat'],
            value,
          })),
        },
      );
    }
    if (this.holdsCodes && !spoiler)
      return notice(
        'code-column',
        `${stays}: ${quoted(example)} looks like an address or a code.`,
        {
          hint: 'If it holds amounts, give it the type of whole numbers.',
        },
      );
    if (!spoiler || /^0\d+$/.test(spoiler.text)) return undefined;
    const isFirst = spoiler.text === example;
    const others = this.values.slice(0, VALUES_COMPARED).filter((text) => text !== example);
    const kind = (isFirst ? firstFitting(others) : spoiler.of)?.kind;
    if (!kind) return undefined;
    const wanted = KIND_WORDS[kind === 'integer' ? 'number' : kind];
    return notice(
      'mixed-column',
      `${stays}: ${quoted(spoiler.text)} is not ${wanted} like the values ${isFirst ? 'after' : 'before'} it.`,
    );
  }

  private get holdsCodes(): boolean {
    return (
      !this.demanded && this.hasEvidence && this.values.every((text) => GROUPED_CODE.test(text))
    );
  }

  /** Digits grouped by spaces, for one, mean the same under either decimal mark. */
  private dependsOnConvention({ kind }: Reading): boolean {
    return /^(date|time)/.test(kind) || this.values.some((text) => /[.,]/.test(text));
  }

  private narrow(text: string, keeps: (reading: Reading) => boolean): boolean {
    const [best] = this.candidates;
    const remaining = this.candidates.filter(keeps);
    // Under a demanded type, a value that fits no reading is rejected and decides nothing.
    if (this.demanded && remaining.length === 0) return false;
    if (best && remaining.length === 0) this.spoiler = { text, of: best };
    this.candidates = remaining;
    return remaining.length > 0;
  }
}

export interface TypedColumn {
  name: string;
  /** Absent for text. */
  reading?: Reading;
  plain?: Plain;
  demanded: boolean;
  /** False for text that later values could still give a type. */
  isDecided: boolean;
}

/**
 * Settles every column of a table. What one column proves, such as a decimal comma, holds for the
 * others; `usual` is assumed where no column proves either side.
 */
export function settle(
  typings: readonly ColumnTyping[],
  usual: (typing: ColumnTyping) => Convention | undefined,
): { columns: TypedColumn[]; notices: Problem[] } {
  const proven = typings.flatMap((typing) => typing.proven ?? []);
  const notices: Problem[] = [];
  const columns = typings.map((typing): TypedColumn => {
    const assumed = usual(typing);
    const isOpen = assumed && !proven.includes(OPPOSITES[assumed]);
    const reading = typing.choose(isOpen ? [...proven, assumed] : proven);
    const explanation = reading ? undefined : typing.explainText();
    if (explanation) notices.push(explanation);
    const { name, demanded, isText } = typing;
    const plain = reading && typing.plainOf(reading);
    return {
      name,
      reading,
      plain,
      demanded: demanded !== undefined,
      isDecided: isText || !!reading,
    };
  });
  return { columns, notices };
}
