import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { ROOT } from '../testing/folders';

const proseOf = (file: string) => readFileSync(file, 'utf8').replace(/```[^]*?```/g, '');

const anchorsOf = (file: string) =>
  Array.from(proseOf(file).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(globSync(['*.md', 'docs/*.md'], { cwd: ROOT }))(
  'the links of %s lead somewhere',
  (page) => {
    const file = path.join(ROOT, page);
    const broken = [...proseOf(file).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
      ([, name, anchor]) => {
        const target = name ? path.resolve(path.dirname(file), name) : file;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  },
);
