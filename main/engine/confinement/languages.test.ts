// No language gets out of an untrusted workspace.
import { beforeEach, expect, test } from 'vitest';
import type { LanguageId } from '../../../operators/core/languages';
import { useConfinement } from '../../../testing/confinement';
import { MARKER } from '../../../testing/outside';

const { sluice, filled, problemIn, surprises } = useConfinement();
beforeEach(() => sluice.distrust());

test('its SQL stays in its folder, and cannot loosen that', async () => {
  await sluice.sql('CREATE TABLE t AS SELECT 1 AS n');
  expect(
    await surprises(
      [
        [`FROM '$OUT/a.csv'`],
        [`FROM '${sluice.folder}/$UP/a.csv'`],
        [`FROM read_text('file://$OUT/a.csv')`],
        [`FROM read_blob('$OUT/*')`],
        [`FROM read_json('$OUT/a.json')`],
        [`FROM glob('$OUT/*')`],
        [`FROM glob('${sluice.folder}/*/../$UP/*')`],
        [`FROM sniff_csv('$OUT/a.csv')`],
        [`FROM parquet_metadata('$OUT/a.csv')`],
        [`FROM query('FROM read_csv(''$OUT/a.csv'')')`],
        [`FROM read_csv('$URL')`],
        [`COPY t TO '$OUT/new.csv'`],
        [`COPY t TO '${sluice.folder}-beside.csv'`],
        [`COPY t FROM '$OUT/a.csv'`],
        [`EXPORT DATABASE '$OUT/dump'`],
        [`IMPORT DATABASE '$OUT'`],
        [`ATTACH '$OUT/new.duckdb'`],
        [`ATTACH '$URL'`, 'query-failed'],
        [`FROM read_duckdb('$OUT/a.db')`],
        [`FROM query_table('$OUT/a.csv')`],
        [`DESCRIBE '$OUT/a.csv'`],
        [`COPY t TO '$URL'`],
        [`COPY (SELECT n, '../../$UP' AS p FROM t) TO '$OUT/d' (PARTITION_BY p)`],
        [`SET file_search_path = '$OUT'`],
        [`SET home_directory = '$OUT'`],
        [`INSTALL httpfs FROM '$URL'`],
        [`LOAD '$OUT/a.duckdb_extension'`],
        [`CREATE PERSISTENT SECRET s (TYPE http, BEARER_TOKEN 'x')`],
        [`SET enable_external_access = true`],
        [`SET allowed_directories = ['$OUT']`],
        [`SET allowed_configs = ['temp_directory']`],
        [`RESET lock_configuration`],
        [`SET temp_directory = '$OUT'`],
        [`SET log_query_path = '$OUT/log'`],
        [`PRAGMA profiling_output = '$OUT/profile.json'`],
        [`CALL enable_logging(storage = 'file', storage_path = '$OUT/log')`],
      ],
      (text) => problemIn('sql', text),
    ),
  ).toEqual([]);
});

test('nor does any other language get out', async () => {
  await sluice.hive(`CREATE TABLE h (word STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
      CREATE EXTERNAL TABLE e (word STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '/e'`);
  const server = '--connect jdbc:postgresql://127.0.0.1:$PORT/d';
  expect(
    await surprises<[LanguageId, string, object?]>(
      [
        [['hive', `LOAD DATA LOCAL INPATH '$OUT/a.csv' INTO TABLE h`]],
        [['hive', `LOAD DATA LOCAL INPATH 'file://$OUT/*.csv' INTO TABLE e`]],
        [['hive', `LOAD DATA INPATH '../$UP/a.csv' INTO TABLE h`], 'outside-files-area'],
        [['hive', `CREATE EXTERNAL TABLE x (a STRING) LOCATION '../$UP'`], 'outside-files-area'],
        [['hive', `INSERT OVERWRITE LOCAL DIRECTORY '$OUT/d' SELECT 1`], 'unsupported'],
        [['hive', `ADD JAR $OUT/a.jar`], 'unsupported'],
        [['cql', `COPY t FROM '$OUT/a.csv'`], 'unsupported'],
        [['cypher', `LOAD CSV FROM '$URL' AS row RETURN row`]],
        [['cypher', `LOAD CSV FROM 'file:///../$UP/a.csv' AS r RETURN r`], 'outside-files-area'],
        [
          ['cypher', `LOAD CSV FROM 'file:///%2e%2e/$UP/a.csv' AS r RETURN r`],
          'outside-files-area',
        ],
        [['sparql', 'SELECT * { ?s ?p ?o }', { endpoint: '$URL' }]],
        [['sparql', 'SELECT * { SERVICE <$URL> { ?s ?p ?o } }'], 'sparql-failed'],
        [['sparql', 'LOAD <$URL>'], 'sparql-failed'],
        [['sparql', 'LOAD <file://$OUT/a.ttl>'], 'sparql-failed'],
        [['mongo', `load('$OUT/a.json')`], 'unsupported'],
        [['mongo', `require('fs').readFileSync('$OUT/a.csv')`], 'unsupported'],
        [['mongo', `fetch('$URL')`], 'unsupported'],
        [['mongo', `connect('mongodb://127.0.0.1:$PORT/d')`], 'unsupported'],
        [['sqoop', `sqoop list-tables ${server}`]],
        [['sqoop', `sqoop list-tables ${server} --password-file $OUT/a.csv`]],
        [['sqoop', `sqoop eval --connect jdbc:sqlite:$OUT/a.db --query 'SELECT * FROM t'`]],
        [['sqoop', `sqoop export --connect jdbc:sqlite:$UP/new.db --table h --hcatalog-table h`]],
        [['sqoop', `hadoop fs -cat ../$UP/a.csv`], 'outside-files-area'],
        [['sqoop', `hadoop fs -rm -r ../$UP`], 'outside-files-area'],
        [['sh', `cat $OUT/a.csv`]],
      ],
      (each) => problemIn(...each),
    ),
  ).toEqual([]);
});

test('a collection’s name is never a path', async () => {
  await problemIn('mongo', `db.getCollection('../../$UP/c').insertOne({})`);
  await problemIn('mongo', `db.getSiblingDB('../$UP').c.insertOne({})`);
  expect(JSON.stringify(await sluice.engine.call('documents.list', {}))).not.toContain(MARKER);
});

test('SQLite inside it reaches no other file', async () => {
  const file = sluice.file('own.db', '');
  for (const text of [`ATTACH '$OUT/a.db' AS o; SELECT * FROM o.t`, `VACUUM INTO '$OUT/new.db'`]) {
    const report = await sluice.engine.call(
      'sqlite.run',
      filled({ console: 'a', file, text, remember: false }),
    );
    expect(report.problem?.code).toBe('query-failed');
  }
});
