// A binding as an entry of the configuration's list.

/** @import {BindingSettings} from './types.js' */

/** @param {BindingSettings} settings */
export function bindingYAML({ secret, workspace, variable, key = [] }) {
  const lines = [`secret: ${scalar(secret)}`, `workspace: ${scalar(workspace)}`, `variable: ${scalar(variable)}`];
  if (key.length === 1) lines.push(`key: ${scalar(key[0])}`);
  if (key.length > 1) lines.push(`key: [${key.map(scalar).join(', ')}]`);
  return `  - ${lines.join('\n    ')}\n`;
}

/**
 * Quotes all but simple names, because YAML reads texts such as `no`, `007` or `a: b` as something else.
 * @param {string} text
 */
function scalar(text) {
  if (/^[a-z][\w/-]*$/i.test(text) && !/^(null|true|false|yes|no|on|off|y|n)$/i.test(text)) return text;
  // A JSON string is a YAML string too, but JSON leaves some invisible characters unescaped.
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\U${character.codePointAt(0)?.toString(16).padStart(8, '0')}`);
}
