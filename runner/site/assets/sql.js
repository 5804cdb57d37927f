const KEYWORDS = 'select|from|where|with|as|on|using|join|left|right|inner|outer|full|cross|group|order|by|having|qualify|limit|union|all|'
  + 'distinct|case|when|then|else|end|and|or|not|is|null|in|exists|between|over|partition|cast|true|false';
/** Captures a comment, a template tag, a string or a keyword. */
const SQL_TOKEN = new RegExp(String.raw`(--.*|/\*[^]*?(?:\*/|$)|\{#[^]*?(?:#\}|$))|(\{[{%][^]*?(?:[}%]\}|$))|('[^'\n]*')|\b(${KEYWORDS})\b`, 'gi');
/** Captures the same of a node file, with a key for a keyword. */
const YAML_TOKEN = /(^ *#.*)|(\{[{%][^]*?(?:[}%]\}|$))|(\B'[^'\n]*')|\b(\w+(?=:(?: |$)))/gm;
const TOKEN_COLOURS = ['faint', 'other', 'good', 'accent'];
/** Longer code is left plain, since each coloured token is an element. */
const LONGEST_COLOURED = 100_000;

/**
 * @param {string} code
 * @param {RegExp} tokens
 */
function codeBlock(code, tokens) {
  const block = make('pre', { tabIndex: 0 });
  let done = 0;
  for (const match of code.length <= LONGEST_COLOURED ? code.matchAll(tokens) : []) {
    const className = TOKEN_COLOURS[match.slice(1).findIndex(Boolean)];
    block.append(code.slice(done, match.index), make('span', { className }, match[0]));
    done = match.index + match[0].length;
  }
  block.append(code.slice(done));
  return block;
}
