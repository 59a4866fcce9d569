// Finds the boxes of somebody's workflow that hold a positive prompt.
import { isOurs } from "./nodes.js";
import { PromptPath } from "./prompt_path.js";

const PROMPT_NAME = /prompt|text|value|string|positive|caption|description|clip_[lg]|t5xxl/i;
const NOT_A_PROMPT_NAME = /negative|system|trigger|file|expression/i;
const NOT_A_PROMPT_TITLE = /negative|system/i;
const NEGATIVE_INPUT = /negative|cond2/;

/** The editor's oldest kind of primitive has no input. Its value is kept in the box that it feeds. */
const isEditorPrimitive = (instance) => instance.node.type === "PrimitiveNode";

/** The sockets of a node that hold a positive prompt, the likeliest first. */
export function promptBoxesOf(graph, instance) {
  if (isOurs(instance.node) || NOT_A_PROMPT_TITLE.test(instance.node.title)) return [];
  if (isEditorPrimitive(instance)) {
    const fed = topLevelPromptBoxes(graph).filter(
      (box) => graph.sourceOf(box)?.instance === instance,
    );
    return fed.slice(0, 1);
  }
  return instance.sockets
    .filter((socket) => looksLikePromptBox(socket) && !isOnlyNegative(graph, socket))
    .sort((a, b) => likelihood(b) - likelihood(a));
}

export function topLevelPromptBoxes(graph) {
  return graph.topLevel
    .filter((instance) => !isEditorPrimitive(instance))
    .flatMap((instance) => promptBoxesOf(graph, instance));
}

/** The other boxes that give the same text to the same pictures, as an SDXL refiner's does. */
export function boxesWithSameText(graph, box) {
  const others = topLevelPromptBoxes(graph).filter((other) => other.input !== box.input);
  const source = graph.sourceOf(box);
  if (source) {
    return others.filter((other) => {
      const otherSource = graph.sourceOf(other);
      return otherSource?.instance === source.instance && otherSource.output === source.output;
    });
  }
  const text = box.widget?.value;
  if (!text) return [];
  const path = PromptPath.fromBox(graph, box);
  return others
    .filter((other) => !graph.sourceOf(other) && other.widget?.value === text)
    .filter((other) => PromptPath.fromBox(graph, other).meets(path));
}

function looksLikePromptBox({ widget, input, label }) {
  const isMultiline = widget?.type === "customtext";
  const isPromptInput = input.type === "STRING" && input.name.endsWith("prompt");
  const names = `${input.name} ${label}`;
  return (
    (isMultiline || isPromptInput) && PROMPT_NAME.test(names) && !NOT_A_PROMPT_NAME.test(names)
  );
}

/** Each sign outweighs those below it together. Of FLUX's two boxes, T5's decides the picture. */
function likelihood(box) {
  let score = 0;
  if (box.label === "prompt") score += 4;
  if (box.outermost.link || box.typedValue) score += 2;
  if (box.input.name === "t5xxl") score += 1;
  return score;
}

/** Says whether the box's text reaches a picture, but only through a negative input. */
function isOnlyNegative(graph, box) {
  const users = graph.socketsBehind(box.outermost).map((socket) => socket.instance);
  const positiveSide = graph.downstream(users, ({ input }) => !NEGATIVE_INPUT.test(input.name));
  const drawsNothing = ({ node }) => ["STRING", "CONDITIONING"].includes(node.outputs?.[0]?.type);
  return positiveSide.every(drawsNothing) && graph.downstream(users).length > positiveSide.length;
}
