// Sets an edit workflow to give one picture of each crop's shape, from the instruction as written.
import { gives } from "./edit_pictures.js";
import { inputOptions, isPaid } from "./nodes.js";
import { BATCH_SIZE_NAME, socketsMatching, visibleSockets } from "./prompt_path.js";

const SHAPE_NAME = /(^|\.)(aspect_ratio|size|size_preset)$/;
const SHAPES_THAT_FOLLOW = [/^match.input/i, /^(auto|adaptive)$/i]; // the better first
const SQUARE = /\b1:1\b|\b(\d+)x\1\b/;
const REWRITES_PROMPT = /(^|\.)(prompt_(upsampling|extend|enhancement)|enhance_prompt)$/;
const SIDE_NAMES = [/(^|\.|target_)width$/, /(^|\.|target_)height$/];
const SIZED_TYPES = ["IMAGE", "LATENT", "SIGMAS"];

function setValue(socket, value) {
  const { widget } = socket.outermost;
  if (widget && widget.value !== value) widget.value = value;
}

/** One picture for each crop, with no rewriting, and no system prompt for the template's own job. */
export function askForOnePlainEdit({ instances }) {
  for (const socket of socketsMatching(instances, BATCH_SIZE_NAME)) setValue(socket, 1);
  for (const socket of socketsMatching(instances, REWRITES_PROMPT)) {
    if (socket.typedValue === true) setValue(socket, false);
  }
  for (const socket of socketsMatching(instances, /^system_prompt$/)) {
    setValue(socket, inputOptions(socket.instance.node, "system_prompt").default ?? "");
  }
}

const shapeSettingsOf = (instance) =>
  isPaid(instance.node) ? socketsMatching([instance], SHAPE_NAME).filter((it) => it.widget) : [];

/** Has each API follow its picture's shape. One that cannot is set to a square, and true is returned. */
export function setShapes({ instances }) {
  let needsSquares = false;
  for (const socket of instances.flatMap(shapeSettingsOf)) {
    const choices = socket.widget.options.values ?? ["1:1"]; // some take a ratio as text
    const choiceLike = (pattern) => choices.find((choice) => pattern.test(choice));
    const following = SHAPES_THAT_FOLLOW.map(choiceLike).find(Boolean);
    const square = SQUARE.test(socket.typedValue) ? socket.typedValue : choiceLike(SQUARE);
    if (following ?? square) setValue(socket, following ?? square);
    if (!following && square) needsSquares = true;
  }
  return needsSquares;
}

/** The `widths` and `heights` that do not follow the picture, and the `side` of their area, if typed. */
export function fixedSizes(graph, edit) {
  const entries = [...edit.pictureSockets, ...edit.references];
  const users = entries.flatMap((socket) => graph.socketsBehind(socket));
  const afterPicture = graph.downstream(users.map((socket) => socket.instance));
  const isFixed = (socket) => {
    const source = graph.sourceOf(socket);
    return source ? !afterPicture.includes(source.instance) : socket.typedValue > 0;
  };
  const pairs = edit.instances
    .filter((instance) => SIZED_TYPES.some((type) => gives(instance, type)))
    .filter((instance) => !shapeSettingsOf(instance).length)
    .map((instance) => SIDE_NAMES.map((name) => socketsMatching([instance], name)[0]))
    .filter((pair) => pair.every((socket) => socket && isFixed(socket)));
  const typed = pairs.find((pair) => pair.every((socket) => !graph.sourceOf(socket)));
  return {
    widths: visibleSockets(pairs.map(([width]) => width)),
    heights: visibleSockets(pairs.map(([, height]) => height)),
    side: typed && Math.round(Math.sqrt(typed[0].typedValue * typed[1].typedValue)),
  };
}
