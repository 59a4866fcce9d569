// The pictures and masks that go into somebody's edit workflow, and the nodes on their way.

const SCALER = /Scale|Resize/;
// What these add to a picture is no part of it: other pictures, or strokes that point at something.
const JOINER = /Batch(Images|$)|Stitch$|Painter|Reroute/;
const ONLY_ENCODES = /^VAEEncode/;
const SWITCH_BRANCHES = { on_true: true, on_false: false };
const OPTIONAL_SHAPE = 7; // the hollow circle, with which the editor draws an optional input

export const gives = ({ node }, type) => node.outputs?.some((output) => output.type === type);

export const typeOf = ({ instance, output }) => instance.node.outputs[output]?.type;

/** Like `sourceOf`, but a subgraph stands for all that is in it. Null for a wire inside one. */
export function topLevelSourceOf(graph, socket) {
  const { instance, link } = socket.outermost;
  if (instance.parent || !link) return null;
  const supplier = graph.topLevel.find(({ node }) => String(node.id) === String(link.origin_id));
  return supplier ? { instance: supplier, output: link.origin_slot } : null;
}

/** The sockets of the top level that one output of a top-level node feeds. */
export function takersOf(graph, source) {
  const sockets = graph.topLevel.flatMap((instance) => instance.sockets);
  return sockets.filter((socket) => isSameSource(topLevelSourceOf(graph, socket), source));
}

export const isSameSource = (a, b) => a?.instance === b.instance && a.output === b.output;

export const isScaler = ({ node, isActive }) => isActive && SCALER.test(node.type);

function onlyPrepares(instance) {
  if (!instance.isActive) return true;
  if (!instance.node.subgraph) return isScaler(instance) || JOINER.test(instance.node.type);
  return instance.children.filter((child) => gives(child, "IMAGE")).every(onlyPrepares);
}

/** The picture as it was before it was scaled or joined to others. Null if it is switched off. */
function originOf(graph, source) {
  if (!onlyPrepares(source.instance)) return source;
  const earlier = source.instance.sockets.map((socket) => topLevelSourceOf(graph, socket));
  const pictures = earlier.filter((each) => each && typeOf(each) === "IMAGE");
  return pictures.map((each) => originOf(graph, each)).find(Boolean) ?? null;
}

/** Says whether the socket is the branch of a switch that is set the other way. */
function isSwitchedOff(graph, socket) {
  const control = socket.instance.socketNamed("switch");
  if (!control || !(socket.input.name in SWITCH_BRANCHES)) return false;
  const setting = graph.sourceOf(control)?.instance.socketNamed("value") ?? control;
  return !graph.sourceOf(setting) && setting.typedValue === !SWITCH_BRANCHES[socket.input.name];
}

/**
 * Walks back from the node that gives the edit, as far as the top-level wires that bring pictures
 * and masks. It gives the `instances` on the way, the sockets that take `masks`, and the `pictures`,
 * each with its `socket` and `origin`. The picture that decides the latent comes first.
 * What the nodes in `afterPrompt` make is part of the edit, and not an input to it.
 */
export function walkBack(graph, last, afterPrompt, mayPass = () => true) {
  const instances = new Set();
  const pictures = [];
  const masks = [];
  const isLatent = ({ input }) => Number(input.type === "LATENT");
  const visit = (instance) => {
    if (instances.has(instance)) return;
    instances.add(instance);
    for (const socket of instance.sockets.sort((a, b) => isLatent(b) - isLatent(a))) {
      const source = graph.sourceOf(socket);
      if (!source || !mayPass(socket)) continue;
      const outer = afterPrompt.includes(source.instance) ? null : topLevelSourceOf(graph, socket);
      const type = outer && typeOf(outer);
      if (type === "MASK") masks.push(socket);
      else if (type !== "IMAGE" || isScaler(outer.instance)) visit(source.instance);
      else pictures.push({ socket, origin: originOf(graph, outer) });
    }
  };
  visit(last);
  return { instances: [...instances], masks, pictures: pictures.filter(({ origin }) => origin) };
}

/** The same walk, through only what would run now. */
export function walkBackAsSet(graph, last, afterPrompt, mayPass) {
  const isOn = (socket) => mayPass(socket) && !isSwitchedOff(graph, socket);
  return walkBack(graph, last, afterPrompt, isOn);
}

/** The top-level sockets to unwire so that this one's picture is left out. Null if it is needed. */
export function socketsToUnwire(graph, visible) {
  const isOptional = ({ input }) => input.shape === OPTIONAL_SHAPE;
  if (graph.socketsBehind(visible).every(isOptional)) return [visible];
  const { instance } = visible;
  if (!isScaler(instance) && !ONLY_ENCODES.test(instance.node.type)) return null;
  const later = takersOf(graph, { instance, output: 0 }).map((each) =>
    socketsToUnwire(graph, each),
  );
  return later.includes(null) ? null : later.flat();
}
