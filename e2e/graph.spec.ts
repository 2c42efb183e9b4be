import { readFileSync } from 'node:fs';
import path from 'node:path';
import { writeInto } from '../testing/folders';
import { openExplorer } from './support/graph';
import { openSample } from './support/samples';
import { expect, test } from './support/studio';

test('query, expand, edit, find a path, save a scene and export', async ({ studio }) => {
  const { page, clear, run, status } = await openExplorer(studio);
  await run(`CREATE (f:Category {name: 'Food'})-[:narrower]->(d:Category {name: 'Drinks'})-[:narrower]->(t:Category {name: 'Tea'}),
    (f)-[:narrower]->(:Category {name: 'Bakery'}), (g:Product {name: 'Green <tea>', price: 4})-[:topic]->(t),
    (o:Order {id: 1})-[:contains]->(g), (o)-[:returned]->(g), (:Order {id: 2})-[:contains]->(g)`);
  await expect(page.getByRole('button', { name: 'Category 4' })).toBeVisible();

  await run('MATCH (n RETURN n');
  await expect(page.getByRole('alert')).toContainText('Expected “)”');
  await clear();
  await page.keyboard.type('MATCH (n:Prod', { delay: 20 });
  await expect(page.getByRole('option', { name: 'Product' })).toBeVisible();

  await run('MATCH ()-[r:returned]->() RETURN r');
  await expect(status).toHaveText('2 nodes, 1 relationship (2 dashed: not in the result)');

  await page.getByLabel('Search for a node').fill('green');
  await page.keyboard.press('Enter');
  await expect(status).toHaveText('1 node, 0 relationships');
  const centre = await studio.centreOf(page.locator('.graph-stage'));
  await page.mouse.dblclick(centre.x, centre.y - 8);
  await expect(status).toContainText('4 nodes, 4 relationships');

  const properties = page.getByLabel('Properties', { exact: true });
  await properties.getByLabel('price').fill('4.5');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Saved price.')).toBeVisible();
  await run('MATCH (p:Product) RETURN p.price');
  await studio.expectRows([['4.5']]);

  await run('MATCH p = ()-->() RETURN p');
  await expect(status).toHaveText('7 nodes, 7 relationships');
  await studio.button('Select…').click();
  await studio.choose('Green');
  await studio.button('Path to…').click();
  await studio.choose('Bakery');
  await expect(page.getByText('The shortest path has 4 relationships.')).toBeVisible();
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await studio.screenshot(`graph-${colorScheme}`);
  }

  for (const layout of ['circle', 'tree']) {
    await page.getByLabel('Layout').selectOption(layout);
    await expect(status).toHaveText('7 nodes, 7 relationships');
  }
  for (const [format, content] of [
    ['SVG', 'Green &lt;tea&gt;'],
    ['PNG', 'PNG'],
  ]) {
    const file = path.join(studio.folder, `graph.${format.toLowerCase()}`);
    await studio.answerFileDialog([file]);
    await studio.button(format).click();
    await expect(() => expect(readFileSync(file, 'latin1')).toContain(content)).toPass();
  }
  await studio.button('Save the scene').click();
  await studio.button('Save').click();
  await studio.button('Draw the schema').click();
  await expect(status).toHaveText('3 nodes, 4 relationships');

  await studio.quit();
  await studio.launch();
  await studio.button('Scene').click();
  await expect(studio.page.locator('.graph-status output')).toHaveText('7 nodes, 7 relationships');
  await expect(studio.page.getByRole('textbox', { name: 'Graph query' })).toHaveText(
    'MATCH p = ()-->() RETURN p',
  );
  await studio.screenshot('graph-scene');
});

test('triples use the same view, a large result says what is left out, and a runaway stops', async ({
  studio,
}) => {
  const { page, run, status } = await openExplorer(studio);
  await run('UNWIND range(1, 5001) AS i CREATE (n:Item {id: i}) RETURN n');
  await expect(status).toHaveText('5,000 of 5,001 nodes, 0 relationships', { timeout: 60_000 });
  await run('MATCH (a), (b), (c) RETURN count(*)');
  await studio.button('Stop').click();
  await expect(page.getByRole('alert')).toContainText('Cancelled');

  await studio.tab('SPARQL').click();
  await studio.answerFileDialog([
    writeInto(
      studio.folder,
      'a.ttl',
      '<urn:x/Oslo> a <http://dbpedia.org/ontology/City> ; <urn:x/in> <urn:x/Norway> ; <urn:x/people> 700000 .',
    ),
  ]);
  await studio.button('Import').click();
  await expect(page.getByRole('button', { name: 'dbo:City 1' })).toBeVisible();
  await studio.answerFileDialog([
    writeInto(
      studio.folder,
      'a.ttl',
      '<urn:x/Oslo> a <http://dbpedia.org/ontology/Town> ; <urn:x/in> [] .',
    ),
  ]);
  await studio.button('Import').click();
  await studio.button('Replace').click();
  await expect(page.getByRole('button', { name: 'dbo:Town 1' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'dbo:City 1' })).toBeHidden();
  await run('CONSTRUCT WHERE { ?s ?p ?o }');
  await expect(status).toHaveText('2 nodes, 1 relationship');
  await studio.screenshot('graph-triples');
});

test('the universities lesson ends in a chart', async ({ studio }) => {
  await studio.launch();
  await openSample(studio, 'universities/universities.process.json');
  await studio.button('Run').click();
  await expect(studio.page.getByText('8 rows').first()).toBeVisible();
  await expect(studio.page.getByLabel('Bar chart').first()).toBeVisible();
  await studio.screenshot('graph-universities');
});

test('a guide’s script runs as pasted, and comes back from the history', async ({ studio }) => {
  const { page, run, status } = await openExplorer(studio);
  await run(
    ":param name => 'Tea'\nCREATE (:Product {name: $name})-[:PART_OF]->(:Category);\nCALL db.schema.visualization()",
  );
  await expect(status).toHaveText('2 nodes, 1 relationship');
  await run('PROFILE MATCH (p:Product {name: $name}) RETURN p.name');
  await expect(page.getByText('NodeIndexSeek')).toBeVisible();
  await expect(studio.page.getByRole('listbox')).toBeHidden();
  await studio.screenshot('graph-profile');
  await studio.tab('Result 1').click();
  await studio.expectRows([['Tea']]);
  await run('MATCH (p:product) RETURN p');
  await expect(page.getByText('Did you mean “Product”?')).toBeVisible();
  await studio.button('History').click();
  await studio.choose('visualization');
  await expect(page.getByRole('textbox', { name: 'Graph query' })).toContainText(':param name');
});
