// The server writes its messages as plain text. This finds the commands, the times and the runs in them.

/** @import {Leaf} from './dom.js' */
import { command } from './copy.js';
import { h } from './dom.js';
import { fullTime } from './format.js';

const verb = '(?:audit|cancel|check|discover|freeze|migrate|report|retry|rotate|scan|seed|show|status|unfreeze|uses)';
const quoted = String.raw`"(?:[^"\\]|\\.)*"`;
/** Punctuation after a word ends the command, and is not part of it. */
const word = String.raw`[^\s"]*[^\s".,;)]`;
const commandLine = String.raw`wobump ${verb}\b(?: ${quoted}| ${word})*`;

/** A piece that begins earlier hides those within it, so a time in a command or in a quotation stays as it is. */
const special = new RegExp(`(${[
  // A command comes after a colon or in brackets. Elsewhere its end is clear only if it has nothing but flags.
  `(?<=: )${commandLine}`,
  String.raw`\(${commandLine}\)`,
  String.raw`wobump ${verb}(?: --[\w-]+(?: ${quoted})?)+(?=[.,])`,
  '`wobump [^`]+`',
  String.raw`https?://\S+/runs/run-\w+`,
  String.raw`\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ`,
  // The key in an address, such as a["b"], has escapes.
  String.raw`(?<=\[)${quoted}`,
  // A person's words have none, and may hold quotation marks. So they reach to the last mark outside the command that ends the message.
  `".*"(?=.*: ${commandLine}$)`,
  '".*"',
].join('|')})`, 's');

/**
 * @param {string} text
 * @param {string} [ownRun] The URL of the run that the message is about.
 * @returns {Leaf[]}
 */
export const prose = (text, ownRun = '') => text.split(special).map((piece, i) => (i % 2 === 0 ? piece : marked(piece, ownRun)));

/**
 * @param {string} piece One that is special.
 * @param {string} ownRun
 */
function marked(piece, ownRun) {
  if (piece.startsWith('"')) return piece;
  if (piece.startsWith('`') || piece.startsWith('(')) return command(piece.slice(1, -1));
  if (piece.startsWith('wobump')) return command(piece);
  if (piece.startsWith('http')) {
    // A message may quote what a person typed, so only a run of the same workspace becomes a link.
    return folderOf(piece) === folderOf(ownRun) ? h('a', { href: piece, target: '_blank', rel: 'noopener noreferrer' }, piece.slice(folderOf(piece).length)) : piece;
  }
  return Number.isNaN(Date.parse(piece)) ? piece : h('time', { datetime: piece }, fullTime(piece));
}

/** @param {string} url */
const folderOf = (url) => url.slice(0, url.lastIndexOf('/') + 1);
