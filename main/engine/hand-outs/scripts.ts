// Which of a hand-out's files are scripts or settings, where a password may have been typed.
import path from 'node:path';
import { readText } from '../../formats/text-file';
import { withoutPasswordsInJson, withoutTypedPasswords, type Syntax } from './passwords';

const SYNTAXES: [RegExp, Syntax][] = [
  [/\.(sql|hql|q|cql|cypher|cyp|rq|ru|sparql|mongodb|md)$/i, 'query'],
  [/\.(lesson|sqoop)\.json$|^(connections|state\/graph-scenes)\.json$/, 'query'],
  [/\.(sh|bash|zsh|command|bat|cmd|ps1|sqoop)$/i, 'shell'],
  [/\.([cm]?js|ts|py|r|scala|java|ipynb|zpln)$/i, 'program'],
  [/\.(properties|ini|cnf|conf|cfg|toml|ya?ml|env)$/i, 'settings'],
];
const DATA =
  /\.(csv|tsv|jsonl|ndjson|xlsx|parquet|avro|gz|zip|ttl|nt|rdf|db|sqlite3?|nedb|log|png|jpe?g|pdf)$/i;
/** The parts that Sqoop, Hive and Spark write have no extension. */
const PART = /(^|\/)(part-(\w-)?\d{5}|\d{6}_\d)[^/]*$/;
/** A list of records, or one on each line. */
const RECORDS = /^\s*(\[\s*\{|\{.*\}\s*\n\s*\{)/;
/** Any other file may be data, which must not change. It counts as a script if it has one of these. */
const SIGNS_OF_A_SCRIPT =
  /^#!|\bsqoop[ -](import|export|eval|job|list)|--connect\b|\bjdbc:|\b(mongodb(\+srv)?|postgres(ql)?|mysql|neo4j|bolt):\/\/|password<\/name>/;
const LARGEST_SCRIPT_BYTES = 20e6;

export interface Script {
  text: string;
  /** The text without its passwords. */
  kept: string;
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === 'object';
  } catch {
    return false;
  }
}

/** Nothing, for a file of data. `name` is its path in the hand-out. */
export async function scriptIn(
  file: string,
  name: string,
  bytes: number,
): Promise<Script | undefined> {
  if (DATA.test(path.extname(name)) || bytes > LARGEST_SCRIPT_BYTES) return undefined;
  const text = await readText(file);
  const known = SYNTAXES.find(([pattern]) => pattern.test(name))?.[1];
  if (!known && (PART.test(name) || RECORDS.test(text) || !SIGNS_OF_A_SCRIPT.test(text)))
    return undefined;
  const syntax = known ?? 'shell';
  return {
    text,
    kept: (isJson(text) ? withoutPasswordsInJson : withoutTypedPasswords)(text, syntax),
  };
}
