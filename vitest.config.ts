import { defineConfig } from 'vitest/config';

const shared = {
  testTimeout: 60_000,
  setupFiles: ['testing/seed.ts', 'testing/home.ts', 'testing/clean-up.ts'],
  server: { deps: { inline: ['dt-sql-parser'] } },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'servers',
          globalSetup: 'servers/support/global-setup.ts',
          hookTimeout: 900_000,
          chaiConfig: { truncateThreshold: 400 },
          include: ['servers/**/*.test.ts'],
        },
      },
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['{operators,main,renderer,datasets,scripts}/**/*.test.ts'],
        },
      },
      {
        test: {
          ...shared,
          name: 'conformance',
          globalSetup: 'conformance/announce.ts',
          include: ['conformance/**/*.test.ts'],
        },
      },
    ],
  },
});
