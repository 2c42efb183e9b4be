import { shown } from '../core/caption';
import { FAMILY_WORDS, familyOf, namesOf, without } from '../core/columns';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { wildcard } from '../core/patterns';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { SluiceError } from '../core/problem';
import { identifier, select } from '../core/sql';
import { CITIES } from '../example-data';

export const selectColumns = defineOperator({
  type: 'select-columns',
  version: 1,
  title: 'Select Columns',
  family: 'prepare',
  aliases: ['Select Attributes', 'Column Filter', 'Column Resorter', 'SELECT', 'drop', 'reorder'],
  summary: 'Keeps, removes or reorders columns.',
  help: [
    'Choose columns from a list, by a pattern such as `*_miles`, or by type. Listed columns come out in the order of the list.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    by: field.choice({
      label: 'Choose by',
      options: { list: 'List', pattern: 'Pattern', type: 'Type' },
    }),
    columns: field.columns({ label: 'Columns', when: { by: ['list'] } }),
    pattern: field.text({
      label: 'Pattern',
      placeholder: '*_miles',
      help: '`*` stands for any text.',
      when: { by: ['pattern'] },
    }),
    type: field.choice({ label: 'Type', options: FAMILY_WORDS, when: { by: ['type'] } }),
    invert: field.boolean({ label: 'Remove these instead' }),
  },
  example: {
    inputs: { in: CITIES },
    settings: { columns: ['country'] },
    result: [['country'], ['Norway'], ['Peru'], ['Ukraine']],
  },
  caption: (settings) =>
    `${settings.invert ? 'without ' : ''}${shown(settings.by === 'list' ? settings.columns : settings[shown(settings.by)])}`,
  compile({ settings, input }) {
    const { from, columns } = input();
    const pattern = wildcard(settings.pattern);
    const chosen = {
      list: [...new Set(settings.columns)],
      pattern: columns.filter(({ name }) => pattern.test(name)),
      type: columns.filter(({ type }) => familyOf(type) === settings.type),
    }[settings.by];
    const kept = settings.invert ? without(columns, chosen) : chosen;
    if (kept.length === 0) {
      throw new SluiceError('no-columns', 'No column would be left.', {
        setting: [settings.by === 'list' ? 'columns' : settings.by],
      });
    }
    return { queries: { out: select(namesOf(kept).map(identifier), from) } };
  },
});
