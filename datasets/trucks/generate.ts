import { Random } from '../generator';
import type { SampleFiles } from '../sample-data';

const MODELS = ['Aurochs', 'Bison', 'Caribou', 'Dromedary', 'Eland', 'Gaur'];
const NAMES = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
/** From January 2009 to June 2013. */
export const MONTHS = ['09', '10', '11', '12', '13']
  .flatMap((year) => NAMES.map((month) => month + year))
  .slice(0, -6);
const INCIDENTS = [
  'overspeed',
  'lane departure',
  'unsafe following distance',
  'unsafe tail distance',
];
const CITIES = [
  ['Fresno', 36.74, -119.79],
  ['Redding', 40.59, -122.39],
  ['Stockton', 37.96, -121.29],
  ['Barstow', 34.9, -117.02],
  ['Salinas', 36.68, -121.66],
] as const;

/** One row for each truck, with a pair of columns for each month. */
export function* trucks(count: number, seed = 11): Iterable<string> {
  const random = new Random(seed);
  yield ['driverid,truckid,model', ...MONTHS.map((month) => `${month}_miles,${month}_gas`)].join(
    ',',
  );
  for (let truck = 1; truck <= count; truck++) {
    const usage = MONTHS.map(() => {
      const miles = random.integer(8000, 15_000);
      return `${miles},${Math.round(miles / (4 + 3 * random.fraction()))}`;
    });
    yield [`D${truck}`, `T${truck}`, random.pick(MODELS), ...usage].join(',');
  }
}

/** Sensor readings. Some drivers are more careless than others. */
export function* geolocation(count: number, eventsEach: number, seed = 12): Iterable<string> {
  const random = new Random(seed);
  yield 'truckid,driverid,event,latitude,longitude,city,velocity,state';
  for (let truck = 1; truck <= count; truck++) {
    const carelessness = 0.01 + 0.2 * random.fraction() ** 2;
    for (let reading = 0; reading < eventsEach; reading++) {
      const [city, latitude, longitude] = random.pick(CITIES);
      const event = random.chance(carelessness) ? random.pick(INCIDENTS) : 'normal';
      const near = (degrees: number): string => (degrees + random.fraction() / 5).toFixed(4);
      const velocity = event === 'overspeed' ? random.integer(75, 95) : random.integer(0, 70);
      const place = [near(latitude), near(longitude), city];
      yield [`T${truck}`, `D${truck}`, event, ...place, velocity, 'California'].join(',');
    }
  }
}

export const sampleFiles: SampleFiles = () => ({
  'trucks.csv': trucks(60),
  'geolocation.csv': geolocation(60, 80),
});
