/**
 * Estimates model tokens without a tokenizer's tables. The weights were fitted to o200k on English, Korean and
 * Japanese evidence and lean high, so that a budget holds.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 97 && code <= 122) || code === 32) tokens += 0.185;
    else if (code >= 65 && code <= 90) tokens += 0.45;
    else if (code < 128) tokens += 0.75;
    else if (code >= 0xac00 && code <= 0xd7a3) tokens += 0.72;
    else if (code >= 0x3040 && code <= 0x30ff) tokens += 0.7;
    else if (code >= 0x400 && code <= 0x4ff) tokens += 0.3;
    else tokens += 1;
  }
  return Math.ceil(tokens);
}
