import { shown } from '../core/caption';
import { defineOperator } from '../core/definition';
import { field } from '../core/fields';
import { ONE_INPUT, ONE_OUTPUT } from '../core/ports';

export const storeDocuments = defineOperator({
  type: 'store-documents',
  version: 1,
  title: 'Store Documents',
  family: 'documents',
  aliases: ['Write MongoDB', 'MongoDB Writer', 'insertMany', 'collection'],
  summary: 'Saves each row as a document of a collection.',
  help: [
    'Nested columns, such as those from Nest Rows, become objects and arrays. A column named `_id` is the key; without one, each document gets an ObjectId. The collection changes only when the whole run has succeeded.',
    '“Create” refuses a name that is taken. “Replace” keeps the collection’s indexes. “Update or add by _id” sets the input’s fields and leaves a document’s others as they are.',
  ],
  inputs: ONE_INPUT,
  outputs: ONE_OUTPUT,
  settings: {
    collection: field.text({ label: 'Collection', suggests: 'collections' }),
    mode: field.choice({
      label: 'How',
      options: {
        create: 'Create',
        replace: 'Replace',
        append: 'Append',
        upsert: 'Update or add by _id',
      },
    }),
    onReject: field.choice({
      label: 'On a duplicate key',
      options: { stop: 'Stop', skip: 'Leave the row out' },
      advanced: true,
    }),
  },
  writes: true,
  example: {
    inputs: { in: '_id,city\n1,Oslo' },
    settings: { collection: 'example_cities', mode: 'upsert' },
    result: [
      ['_id', 'city'],
      [1, 'Oslo'],
    ],
  },
  caption: ({ collection }) => shown(collection),
  compile: ({ settings: { collection, mode, onReject }, services }) => ({
    effect: services.documents.store(collection, mode, onReject === 'skip'),
  }),
});
