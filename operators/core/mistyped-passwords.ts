import { WORD } from './command-words';

const COMMAND_START =
  /^(?:%sqoop )?(?:\$ )?(?:(?:sluice )?sqoop|import|export|eval|job|list-\w+)(?![^\s-])/;
const PIECE = new RegExp(String.raw`\n(?![ \t]*[-–—])|\\\r?\n|${WORD}`, 'g');

/** Sqoop commands with `hidden` for each password that was typed as for MySQL's client: `-pSECRET`. */
export function withoutMistypedPasswords(text: string, hidden: string): string {
  let [start, previous] = ['', ''];
  return text.replace(PIECE, (word) => {
    if (/^\\\r?\n/.test(word)) return word;
    const [isCommand, follows] = [COMMAND_START.test(start), /^-[pP]$/.test(previous)];
    // In a shell, another program may follow on the same line.
    const ends = word === '\n' || /^[;&|]+$/.test(word);
    previous = word;
    if (ends || (isCommand && word.endsWith(';'))) start = '';
    else if (!isCommand && start.length < 40) start += `${word} `;
    if (ends || !isCommand || /^-(pas+w\w*|pass|pwd)(-file)?(=|$)/i.test(word)) return word;
    const [bare, end] = word.endsWith(';') ? [word.slice(0, -1), ';'] : [word, ''];
    if (/^-[pP]./.test(bare)) return bare.slice(0, 2) + hidden + end;
    return follows && !/^[-–—−<>#]|^\d>/.test(word) ? hidden + end : word;
  });
}
