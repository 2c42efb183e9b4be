import type { Store } from 'oxigraph';
import { familyOf } from '../../../operators/core/columns';
import type { GraphSummary, Tally } from '../../../operators/core/graph-services';
import { NUMBER } from '../../../operators/core/parameters';
import { PREFIXES, shortIri } from '../../../operators/core/rdf-prefixes';
import {
  MOST_DRAWN_NODES,
  MOST_DRAWN_RELATIONSHIPS,
  type DrawnNode,
  type DrawnRelationship,
  type Picture,
} from '../../contract/graph';
import { query, type Solutions, type Term } from '../../languages/sparql/sparql';
import { FLOAT_DIGITS, writeRows, type RowsFile } from './rows-file';

const DECIMAL = 'DECIMAL(38,18)';

const isResource = (term: Term | undefined): term is Term & { type: 'uri' | 'bnode' } =>
  term?.type === 'uri' || term?.type === 'bnode';
const textOf = ({ type, value }: Term): string =>
  type === 'bnode' ? `_:${value}` : typeof value === 'string' ? value : JSON.stringify(value);
const nameOf = (term: Term): string => (term.type === 'uri' ? shortIri(term.value) : textOf(term));

/** Text, unless the literal has a type that a column holds exactly. */
function typeOf({ datatype = '', value }: Term): string {
  const type = datatype.startsWith(PREFIXES.xsd) ? datatype.slice(PREFIXES.xsd.length) : '';
  if (/int|long|short|byte/i.test(type) && /^[+-]?\d{1,18}$/.test(value)) return 'BIGINT';
  if (/^(double|float)$/.test(type) && NUMBER.test(value) && Number.isFinite(Number(value)))
    return 'DOUBLE';
  if (type === 'decimal' && /^[+-]?\d{1,20}(\.\d{1,18})?$/.test(value)) return DECIMAL;
  if (
    type === 'date' &&
    /^[1-9]\d{3}-\d\d-\d\d$/.test(value) &&
    new Date(value).toJSON()?.startsWith(value)
  )
    return 'DATE';
  return type === 'boolean' && /^(true|false)$/.test(value) ? 'BOOLEAN' : 'VARCHAR';
}

/** Integers and decimals share floats only if those spell every one of them. */
function columnType(terms: Term[]): string {
  const types = [...new Set(terms.map(typeOf))];
  const [only = 'VARCHAR'] = types;
  if (types.length <= 1 && only !== DECIMAL) return only;
  if (!types.every((type) => familyOf(type) === 'number')) return 'VARCHAR';
  const fitsFloat = (term: Term): boolean =>
    typeOf(term) === 'DOUBLE' || term.value.replace(/\D/g, '').length <= FLOAT_DIGITS;
  return terms.every(fitsFloat) ? 'DOUBLE' : types.includes('DOUBLE') ? 'VARCHAR' : DECIMAL;
}

export function tableOf(folder: string, { names, rows }: Solutions): RowsFile {
  const columns = names.map((name, at) => ({
    name,
    type: columnType(rows.flatMap((row) => row[at] ?? [])),
  }));
  return writeRows(folder, columns, rows, (term) => JSON.stringify(term ? textOf(term) : null));
}

/** Rows that begin with a resource and a predicate, and go on with an object, are drawn as triples. */
export function pictureOf({ names, rows }: Solutions, areTriples: boolean): Picture | undefined {
  if (rows.length === 0 || !(areTriples || /^(s,p,o|subject,predicate,object)$/.test(names.join())))
    return undefined;
  const nodes = new Map<string, DrawnNode>();
  const links = new Map<string, DrawnRelationship>();
  const nodeFor = (term: Term): DrawnNode => {
    const id = nameOf(term);
    if (!nodes.has(id))
      nodes.set(id, {
        id,
        labels: [],
        properties: [{ key: 'name', text: term.value.replace(/.*[/#](?=.)/, ''), literal: id }],
      });
    return nodes.get(id) as DrawnNode;
  };
  for (const [subject, predicate, object] of rows) {
    if (!isResource(subject) || !predicate || !object) continue;
    const [node, type] = [nodeFor(subject), nameOf(predicate)];
    if (!isResource(object))
      node.properties.push({
        key: type,
        text: textOf(object),
        literal: JSON.stringify(object.value),
      });
    else if (type === 'rdf:type') node.labels = [...new Set([...node.labels, nameOf(object)])];
    else {
      const end = nodeFor(object).id;
      const id = `${node.id} ${type} ${end}`;
      links.set(id, { id, type, start: node.id, end, properties: [] });
    }
  }
  const drawn = [...nodes.values()].slice(0, MOST_DRAWN_NODES);
  const ids = new Set(drawn.map(({ id }) => id));
  const relationships = [...links.values()]
    .filter(({ start, end }) => ids.has(start) && ids.has(end))
    .slice(0, MOST_DRAWN_RELATIONSHIPS);
  return {
    nodes: drawn,
    relationships,
    omitted: { nodes: nodes.size - drawn.length, relationships: links.size - relationships.length },
  };
}

export function summarise(store: Store): GraphSummary {
  const rows = (text: string): string[][] =>
    query(store, text).rows.map((row) => row.map((term) => (term ? nameOf(term) : '')));
  const tallies = (pattern: string): Tally[] =>
    rows(
      `SELECT ?name (COUNT(*) AS ?count) { ${pattern} } GROUP BY ?name ORDER BY DESC(?count) ?name`,
    ).map(([name = '', count]) => ({ name, count: Number(count) }));
  const types = tallies('?s ?name ?o');
  return {
    nodes: Number(rows('SELECT (COUNT(DISTINCT ?s) AS ?count) { ?s ?p ?o }')[0]?.[0]),
    relationships: types.reduce((sum, { count }) => sum + count, 0),
    labels: tallies('?s a ?name'),
    types,
    keys: [],
    links: rows('SELECT DISTINCT ?start ?type ?end { ?s ?type ?o . ?s a ?start . ?o a ?end }').map(
      ([start = '', type = '', end = '']) => ({ start, type, end }),
    ),
  };
}
