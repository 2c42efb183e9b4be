import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_OUTPUT } from '../core/ports';

const EXAMPLE_SCRIPT = `[{ _id: 1, kind: 'cat', legs: 4 }, { _id: 2, kind: 'hen', legs: 2 }]
  .forEach((pet) => db.example_pets.replaceOne({ _id: pet._id }, pet, { upsert: true }))`;

export const retrieveDocuments = defineOperator({
  type: 'retrieve-documents',
  version: 1,
  title: 'Retrieve Documents',
  family: 'documents',
  aliases: ['Read MongoDB', 'MongoDB Reader', 'find', 'aggregate', 'collection'],
  summary: 'Reads a collection, or the result of a filter or a pipeline, as a table.',
  help: [
    'Each document becomes a row, and each field that any document has becomes a column. Objects and arrays stay nested, ready for Unnest. A field with values of several types is read as text, with a notice.',
    'The query is a filter such as `{ status: "open" }`, or a pipeline in square brackets. A collection outside the database `test` is named like `shop.orders`.',
  ],
  inputs: [],
  outputs: ONE_OUTPUT,
  settings: {
    collection: field.text({ label: 'Collection', suggests: 'collections' }),
    query: field.text({
      label: 'Filter or pipeline',
      placeholder: 'Every document',
      multiline: true,
      optional: true,
    }),
    flat: field.boolean({
      label: 'Spread objects into columns',
      help: 'Gives columns such as `address.city`.',
    }),
  },
  example: {
    calls: [
      { name: 'mongo.run', input: { console: 'example', text: EXAMPLE_SCRIPT, remember: false } },
    ],
    settings: { collection: 'example_pets', query: '{ legs: { $gt: 2 } }' },
    result: [
      ['_id', 'kind', 'legs'],
      [1, 'cat', 4],
    ],
  },
  caption: ({ collection }) => shown(collection),
  compile: async ({ settings: { collection, query, flat }, services }) => ({
    load: await services.documents.retrieve(collection, query, flat),
  }),
});
