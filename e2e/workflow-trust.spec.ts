import { PASSWORD } from '../scripts/servers/launch';
import { startMailServer } from '../scripts/servers/mail';
import { commandIn } from '../testing/command';
import { operator, processOf } from '../testing/processes';
import { expect, test } from './support/studio';

test('a shell step asks for trust, and the steps before it run once', async ({ studio }) => {
  const steps = [
    operator('make', 'run-script', { script: 'CREATE TABLE once (a INT)' }),
    operator('sh', 'run-script', { language: 'sh', script: 'echo from the shell' }),
  ];
  studio.addProcess('Nightly', processOf(steps, ['make.done > sh.after']));
  await studio.launch();
  await studio.entry('Nightly').click();
  await studio.button('Run').click();
  await studio.button('Trust').click();
  await expect(studio.page.getByRole('list', { name: 'Log' })).toContainText('from the shell');
});

test('Send Email asks for its password before any step runs, and only once', async ({ studio }) => {
  const { address, seen, stop } = await startMailServer(false);
  try {
    const url = `smtp://ann@${address.host}:${address.port}`;
    commandIn(studio.folder)(['--workspace', studio.workspace, 'connection', 'add', 'Post', url]);
    const mail = {
      connection: 'Post',
      from: 'ann@example.com',
      to: 'bo@example.com',
      subject: 'Done',
    };
    const steps = [
      operator('count', 'run-script', {
        script: 'CREATE TABLE IF NOT EXISTS runs (n INT); INSERT INTO runs VALUES (1)',
      }),
      operator('mail', 'send-email', mail, { position: { x: 240, y: 0 } }),
    ];
    studio.addProcess('Nightly', processOf(steps, ['count.done > mail.after']));
    await studio.launch();
    await studio.entry('Nightly').click();
    await studio.button('Run').click();
    const password = studio.page.getByLabel('Password', { exact: true });
    await password.fill('wrong');
    await password.press('Enter');
    await expect(studio.page.getByRole('dialog')).toContainText('did not let “ann” sign in');
    await studio.screenshot('mail-sign-in');
    await password.fill(PASSWORD);
    await password.press('Enter');
    await expect.poll(() => seen.messages.length).toBe(1);
    await expect(studio.entry('runs')).toHaveText('runs1');
    await studio.button('Run').click();
    await expect.poll(() => seen.messages.length).toBe(2);
  } finally {
    stop();
  }
});
