import { defineConfig } from '@playwright/test';
import './testing/home';

export default defineConfig({
  workers: 1,
  timeout: process.env.SLUICE_SHOTS ? 600_000 : 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: 'list',
  outputDir: 'test-results/playwright',
  projects: [
    { name: 'window', testDir: 'e2e', testIgnore: ['package/**', 'e2e/servers/**'] },
    { name: 'servers', testDir: 'e2e/servers' },
    { name: 'package', testDir: 'e2e/package' },
    { name: 'conformance', testDir: 'conformance', testMatch: '*.spec.ts' },
  ],
});
