// What the editor fills in when it queues: a prompt's {a|b} choices, and the dates in a file name.
// The editor's own handling of choices strips every brace, which ruins a JSON prompt.
import { app } from "../../scripts/app.js";
import { isOurs } from "./journey.js";

export const PREFIX_PROPERTY = "evenhand_file_name";
const JSON_OBJECT = /^\s*$|^\s*(["']?)[\w -]+\1\s*:\s*["'[{]|^\s*"[^"]*"\s*:/;
const HAS_JSON = /\{\s*"[^"]*"\s*:/;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<!:)\/\/.*/g;
const STRING_OR_COMMENT = new RegExp(`("(?:[^"\\\\]|\\\\.)*")|${COMMENT.source}`, "g");

/** The text less its comments, with one option of each choice. `random` gives numbers from 0 to 1. */
export function makeChoices(text, random = Math.random) {
  const bare = HAS_JSON.test(text)
    ? text.replace(STRING_OR_COMMENT, "$1")
    : text.replace(COMMENT, "");
  const open = [[""]]; // for each brace that is open, its options so far
  const append = (piece) => {
    const options = open.at(-1);
    options[options.length - 1] += piece;
  };
  const close = (closing) => {
    const options = open.pop();
    const whole = options.join("|");
    append(
      JSON_OBJECT.test(whole)
        ? `{${whole}${closing}`
        : options[Math.floor(random() * options.length)],
    );
  };
  for (const [piece] of bare.matchAll(/\\[\s\S]|[{}|]|[^\\{}|]+|\\/g)) {
    if (piece === "{") open.push([""]);
    else if (piece === "|" && open.length > 1) open.at(-1).push("");
    else if (piece === "}" && open.length > 1) close("}");
    else append(piece.replace(/^\\([{}|])$/, "$1"));
  }
  while (open.length > 1) close("");
  return open[0][0];
}

/** A node with seeds of its own chooses by them, so its preview is true and a picture can be made again. */
export function promptOf(node, widget) {
  const [run, baseSeed] = ["run", "base_seed"].map((name) =>
    node.widgets.find((each) => each.name === name),
  );
  if (!baseSeed) return makeChoices(widget.value);
  let state = (Math.imul(run.value, 0x9e3779b1) + baseSeed.value) | 0;
  return makeChoices(widget.value, () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return (Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
  });
}

/** As a save node does with %date:yyyy-MM-dd% and %KSampler.steps%. */
const withReplacements = (text) => window.comfyAPI.utils.applyTextReplacements(app, text);

app.registerExtension({
  name: "evenhand.choices",
  nodeCreated(node) {
    const { required, optional } = node.constructor.nodeData?.input ?? {};
    for (const widget of node.widgets ?? []) {
      if ({ ...required, ...optional }[widget.name]?.[1]?.makesChoices) {
        widget.serializeValue = () => promptOf(node, widget);
      } else if (widget.name === "filename_prefix" && isOurs(node)) {
        widget.serializeValue = () => withReplacements(widget.value);
      } else if (widget.name === "string_a" && node.comfyClass === "StringConcatenate") {
        const usual = widget.serializeValue ?? (() => widget.value);
        widget.serializeValue = (...given) =>
          node.properties[PREFIX_PROPERTY]
            ? withReplacements(widget.value)
            : usual.apply(widget, given);
      }
    }
  },
});
