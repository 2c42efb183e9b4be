import { cancelled, problemOf, SluiceError } from '../../../operators/core/problem';
import { decodeText } from '../../formats/text-file';

const LARGEST_DOWNLOAD = 500_000_000;

/** The text at an http address that the user asked for. */
export async function download(
  address: string,
  request: RequestInit = {},
  largest = LARGEST_DOWNLOAD,
): Promise<string> {
  try {
    if (!/^https?:\/\//i.test(address))
      throw new Error('its address must start with http:// or https://');
    const response = await fetch(address, request);
    const chunks: Uint8Array[] = [];
    const announced = Number(response.headers.get('content-length'));
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      if (Math.max(announced, (size += chunk.length)) > largest)
        throw new Error(`it is larger than ${largest / 1e6} MB`);
      chunks.push(chunk);
    }
    const text = decodeText(Buffer.concat(chunks));
    if (!response.ok) throw new Error(`it answered ${response.status} ${text.slice(0, 300)}`);
    return text;
  } catch (error) {
    if (request.signal?.aborted) throw cancelled();
    const reason = problemOf((error as Error).cause ?? error).message;
    throw new SluiceError('unreachable', `${address} could not be read: ${reason}`, {}, error);
  }
}
