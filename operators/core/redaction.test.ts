import { expect, test } from 'vitest';
import { hasMaskedPassword, withoutPasswords } from './redaction';

test.each([
  "ALTER ROLE ann WITH LOGIN ENCRYPTED PASSWORD 's3''cret'",
  "CREATE USER 'ann'@'%' IDENTIFIED WITH caching_sha2_password BY \"s3cret\"",
  "SET PASSWORD FOR ann = PASSWORD('s3cret')",
  "db.createUser({ user: 'ann', pwd: 's3\\'cret', roles: [] })",
  "db.auth('ann', 's3cret')",
  'sqoop eval –password s3cret --query x',
  'sqoop eval --username ann -ps3cret --query x',
  'sqoop job --exec nightly -ps3cret; hadoop fs -ls',
])('%s', (statement) => {
  const kept = withoutPasswords(statement);
  expect(kept).not.toMatch(/s3|cret/);
  expect(withoutPasswords(kept)).toBe(kept);
  expect([statement, kept].map(hasMaskedPassword)).toEqual([false, true]);
});

test.each([
  "SELECT * FROM users WHERE password = 'x' OR note = '********'",
  "db.people.insertOne({ pwd: 'x' })",
  'sqoop eval --password-file secret.txt',
  'SELECT 1 --password column comes later',
  'sqoop job --exec nightly -P; hadoop fs -ls',
  "-- A truck is identified by 'truckid'.",
])('%s is left alone', (statement) => {
  expect([withoutPasswords(statement), hasMaskedPassword(statement)]).toEqual([statement, false]);
});
