import { expect, test } from 'vitest';
import { withoutPasswordsInJson, withoutTypedPasswords, type Syntax } from './passwords';

test.each<[Syntax, string]>([
  ['query', "CREATE USER ann WITH PASSWORD '§';"],
  ['query', "CREATE SECRET s (TYPE s3, KEY_ID 'ann', SECRET '§')"],
  ['query', "LOAD CSV FROM 'https://ann:§@example.com/a.csv' AS row"],
  ['query', "sqoop import \\\n --connect jdbc:mysql://db/shop \\\n --password '§' --table t"],
  ['shell', 'sqoop import --connect "jdbc:mysql://db/shop?user=ann&password=§&ssl=1"'],
  ['shell', 'sqoop import --connect jdbc:oracle:thin:ann/§@db:1521:shop'],
  ['shell', "import\n--connect\njdbc:mysql://db/shop\n--password\n'§'\n--table\nt"],
  ['query', "sqoop import --username ann -p'§' --table t"],
  ['shell', 'WORD=§\nsqoop import --password "$WORD"'],
  ['shell', 'DB_PW=§ PASS=§ BYPASS=1 ./load'],
  ['shell', 'export PGPASSWORD="§"; psql -p 5432'],
  ['shell', 'mysql -u ann -P 3306 -p§ shop'],
  ['shell', 'mongosh --password=§ mongodb://ann:§@db/shop'],
  ['shell', "beeline -n ann \\\n  -p '§'"],
  ['shell', 'mysql -e "SELECT 1; SELECT 2" -p§ && mkdir -p out'],
  ['shell', "beeline -u jdbc:hive2://db/shop;ssl=true -p '§'"],
  ['shell', 'curl -u ann:§ https://example.com'],
  ['shell', '<command>import --connect jdbc:x --password=§</command>'],
  ['shell', '<arg>--password</arg>\n<arg>§</arg>'],
  ['shell', '<name>javax.jdo.option.ConnectionPassword</name><value>§</value>'],
  ['program', 'connect(host="db", password="§")'],
  ['settings', 'user=ann\ndb.password=§\nport=1'],
])('%s: %j', (syntax, text) => {
  const kept = text.replaceAll('§', '********');
  expect(withoutTypedPasswords(text.replaceAll('§', 's3cret'), syntax)).toBe(kept);
  expect(withoutTypedPasswords(kept, syntax)).toBe(kept);
});

test.each<[Syntax, string]>([
  ['query', "SELECT * FROM users WHERE password = 'x' --password is a column"],
  ['query', "LOAD CSV FROM 'https://ann:%{word}@example.com:8080/a.csv' AS row"],
  ['shell', 'sqoop import --password "$word" --password-file a.txt -P'],
  ['shell', 'PASSWORD=$(cat word.txt); mysql -p shop; mkdir -p out'],
  ['program', 'db.users.insertOne({ password: "x" }); const token = "a"; password = input()'],
  ['query', 'SELECT * FROM mysql_orders ORDER BY -price'],
  ['query', "Each truck is identified by 'truckid'."],
  ['query', "FROM t WHERE url LIKE '%?password=%' OR url LIKE 'http://%:%@%'"],
  ['query', "SELECT regexp_replace(url, 'password=[^&]*', '')"],
  ['shell', 'beeline -f a.hql && mkdir -p out; mongoimport a.json; mkdir -p in'],
  ['shell', 'mysqldump shop | ssh -p2222 db cat; mysql shop < a.sql && find . -print'],
  ['shell', 'pass=0; fail=0'],
  ['program', 'print("password=" + word + "!", "mysql://%s:%s@db", f"mysql://ann:{my.word}@db")'],
  ['settings', 'require_password: true\nhas_pass = no'],
  ['settings', 'password: ${DB_PASSWORD}\npassword=\nport=1'],
])('%s: %j is left alone', (syntax, text) => {
  expect(withoutTypedPasswords(text, syntax)).toBe(text);
});

test('JSON keeps its layout and its long numbers, and a list of lines is one script', () => {
  const json = (word: string) =>
    `{ "n": 12345678901234567890,\n "script": ${JSON.stringify(['sqoop eval \\', `--password ${word} \\`, '-e "a\nb" -P', 'hadoop fs -ls'])} }`;
  expect(withoutPasswordsInJson(json('s3cret'), 'query')).toBe(json("'********'"));
});
