import { afterAll } from 'vitest';
import { removeTemporaryFolders } from './folders';

afterAll(removeTemporaryFolders);
