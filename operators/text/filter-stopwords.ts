import { prefixed, shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { escapeRegExp } from '../core/patterns';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';
import { replacing } from '../core/projection';
import { identifier, literal, select } from '../core/sql';
import { isWordArray } from './word-lists';

export const filterStopwords = defineOperator({
  type: 'filter-stopwords',
  version: 1,
  title: 'Filter Stopwords',
  family: 'text',
  aliases: ['Stop Word Filter', 'common words', 'stop list'],
  summary: 'Removes words such as “the” and “of”.',
  help: [
    'Put it after Tokenize. It drops rows from a column of single words, and items from a column of arrays. Letter case is ignored.',
    'The lists are those of the `stopword` package.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    column: field.column({ label: 'Word column', families: ['text', 'nested'] }),
    language: field.choice({
      label: 'Language',
      options: {
        eng: 'English',
        nld: 'Dutch',
        fra: 'French',
        deu: 'German',
        ita: 'Italian',
        por: 'Portuguese',
        rus: 'Russian',
        spa: 'Spanish',
        none: 'Only my own words',
      },
    }),
    more: field.text({
      label: 'My own words',
      help: 'With spaces or commas between them.',
      multiline: true,
      optional: true,
    }),
  },
  example: {
    inputs: { in: 'word\nThe\nend\nof\nsummer' },
    settings: { column: 'word' },
    result: [['word'], ['end'], ['summer']],
  },
  caption: ({ column }) => prefixed('in', shown(column)),
  async compile({ settings: { column, language, more }, input }) {
    const { from } = input();
    const known = language === 'none' ? [] : (await import('stopword'))[language];
    const words = [...known, ...more.split(/[\s,]+/)].map((word) =>
      word.toLowerCase().replaceAll('’', "'"),
    );
    const spellings = new Set(words.flatMap((word) => [word, word.replaceAll("'", '’')]));
    // A pattern tests all the words at once, where an IN list tries them one by one.
    const anyOf = literal([...spellings].map(escapeRegExp).join('|'));
    const stays = (word: string): string =>
      `regexp_full_match(CAST(${word} AS VARCHAR), ${anyOf}, 'i') IS NOT TRUE`;
    const source = identifier(column.name);
    const out = isWordArray(column)
      ? replacing(from, [
          { name: column.name, sql: `list_filter(${source}, lambda __word: ${stays('__word')})` },
        ])
      : select(['*'], from, `WHERE ${stays(source)}`);
    return { queries: { out } };
  },
});
