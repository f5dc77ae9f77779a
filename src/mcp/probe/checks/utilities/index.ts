import type { Check } from '../../check.js';

export const UTILITY_CHECKS: Check[] = [];
