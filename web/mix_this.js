// "Mix this prompt", in the menu of any node with a prompt box.
import { app } from "../../scripts/app.js";
import { PREFIX_PROPERTY } from "./choices.js";
import { FlatGraph, rootGraph, wire } from "./graph.js";
import { Journey, labelOf, promptBoxes } from "./journey.js";

export const MIXER = "EvenhandPromptText";
const RESTORER = "EvenhandRestoreRole";
const SAMPLE_MODELS = /^evenhand_(scenes|sandbox)\./;
const MIXER_SIZE = [480, 780];
const GAP = 60;
const SEPARATOR = null;

const widgetNamed = (node, name) => node.widgets.find((widget) => widget.name === name);

/** The editor records one step for all that `change` does, so one undo takes it back. */
function asOneStep(change) {
  app.canvas.emitBeforeChange();
  try {
    change();
  } finally {
    app.canvas.emitAfterChange();
    app.canvas.setDirty(true, true);
  }
}

/** The box in which a prompt is typed: a box that is wired to a plain text node is typed there. */
function whereTyped(graph, box) {
  const source = graph.sourceOf(box);
  const isPlainText = source?.place.node.type.startsWith("PrimitiveString");
  return isPlainText ? whereTyped(graph, graph.socketsOf(source.place)[0]) : box.outermost;
}

/** The Mix Prompt Text that already has a part in the pictures of this box's prompt. */
function mixerBeside(graph, box) {
  const journey = new Journey(graph, graph.behind(box.outermost));
  const mixers = graph.real.filter((place) => place.node.type === MIXER);
  return mixers.find(
    (place) => journey.places.includes(place) || journeyOf(graph, place.node).meets(journey),
  );
}

/** Whether the box's text goes into that Mix Prompt Text, or comes out of it. */
function isInLine(graph, box, mixer) {
  const source = graph.sourceOf(box);
  const users = graph.behind(box.outermost).map((socket) => socket.place);
  return (
    (source && graph.upstream([source.place]).includes(mixer)) ||
    graph.downstream(users).includes(mixer)
  );
}

/** The other boxes that give the same text to the same pictures, as an SDXL refiner's does. */
function twinsOf(graph, chosen) {
  const journeyFrom = (box) => new Journey(graph, graph.behind(box));
  const [source, journey] = [graph.sourceOf(chosen), journeyFrom(chosen)];
  const hasSameText = (box) => {
    const own = graph.sourceOf(box);
    if (source || own) return own?.place === source?.place && own.output === source.output;
    return Boolean(box.widget?.value) && box.widget.value === chosen.widget?.value;
  };
  const boxes = graph.top
    .filter((place) => place.node.type !== "PrimitiveNode")
    .flatMap((place) => promptBoxes(graph, place));
  return boxes.filter(
    (box) =>
      box.input !== chosen.input && hasSameText(box) && (source || journeyFrom(box).meets(journey)),
  );
}

/** Braces that the old box passed on, as in "{caption}", must not now be taken for a choice. */
function textOf(box) {
  const text = box.widget?.value ?? "";
  const madeChoices = !box.place.node.subgraph && box.widget?.dynamicPrompts;
  return madeChoices ? text : text.replace(/\{([\w ]+)\}/g, "\\{$1\\}");
}

function feed(mixer, box) {
  wire(mixer, "prompts", box, "prompt");
  if (box.widget) box.widget.value = ""; // or the old text would still be shown there, greyed
}

function mixThis(graph, box) {
  const chosen = whereTyped(graph, box);
  const [text, twins, source] = [textOf(chosen), twinsOf(graph, chosen), graph.sourceOf(chosen)];
  if (chosen.link && chosen.place.parent) {
    return warn(
      "This prompt is made inside the subgraph. Use Mix this prompt on the node where it is typed.",
    );
  }

  const mixer = LiteGraph.createNode(MIXER);
  rootGraph().add(mixer);
  placeBeside(mixer, chosen.place.root.node);
  if (source) {
    const maker = rootGraph().getNodeById(chosen.link.origin_id);
    maker.connect(chosen.link.origin_slot, mixer, mixer.findInputSlot("prompt"));
  }
  widgetNamed(mixer, "prompt").value = source ? "" : text;
  for (const each of [chosen, ...twins]) feed(mixer, each);
  wireTheRest(mixer);

  const wired = new FlatGraph();
  const loaded = wired
    .upstream(journeyOf(wired, mixer).places)
    .flatMap((place) => wired.socketsOf(place));
  if (loaded.some((socket) => SAMPLE_MODELS.test(socket.outermost.widget?.value))) {
    const { starters } = mixer.constructor.nodeData.input.required.mix[1];
    widgetNamed(mixer, "mix").value = starters["The sample models"];
  }
  show(mixer, chosen.place.root.node);
}

export function journeyOf(graph, mixer) {
  return new Journey(graph, graph.fedBy(graph.placeOf(mixer), mixer.findOutputSlot("prompts")));
}

/** What a Mix Prompt Text could feed, and does not yet. */
export function unwired(graph, mixer) {
  const journey = journeyOf(graph, mixer);
  const feeds = (output) => mixer.outputs[mixer.findOutputSlot(output)].links?.length;
  const isRestored = (place) =>
    graph.fedBy(place, 0).some((socket) => socket.place.node.type === RESTORER);
  return {
    seeds: feeds("seeds") ? [] : journey.seeds,
    fileNames: feeds("names") ? [] : journey.fileNames.filter((socket) => !socket.link),
    rewriters: journey.rewriters.filter((place) => !isRestored(place)),
  };
}

function wireTheRest(mixer) {
  const { seeds, fileNames, rewriters } = unwired(new FlatGraph(), mixer);
  if (seeds.length) widgetNamed(mixer, "base_seed").value = firstSeed(seeds[0]);
  for (const socket of seeds) wire(mixer, "seeds", socket, "seed");
  wireFileNames(mixer, fileNames);
  for (const place of rewriters) restoreRoleAfter(mixer, place);
}

/** A workflow that drew new noise each time it was opened goes on doing so. */
function firstSeed(shown) {
  const controls = new FlatGraph()
    .behind(shown)
    .flatMap((socket) => socket.widget?.linkedWidgets ?? []);
  const isRandom = controls.some((control) => control.value === "randomize");
  return isRandom
    ? Math.floor(Math.random() * 2 ** 31)
    : Math.abs(Number(shown.widget?.value) || 0) % 2 ** 31;
}

/** Each save node keeps its own prefix. Where those differ, a small node puts each before the names. */
function wireFileNames(mixer, sockets) {
  const prefixes = new Set(sockets.map((socket) => socket.widget.value));
  if (prefixes.size)
    widgetNamed(mixer, "filename_prefix").value = prefixes.size === 1 ? [...prefixes][0] : "";
  for (const socket of sockets) {
    if (prefixes.size === 1) {
      wire(mixer, "names", socket, "filename_prefix");
      continue;
    }
    const joiner = LiteGraph.createNode("StringConcatenate", "File name");
    rootGraph().add(joiner);
    joiner.properties[PREFIX_PROPERTY] = true;
    widgetNamed(joiner, "string_a").value = socket.widget.value;
    widgetNamed(joiner, "delimiter").value = "_";
    joiner.pos = [socket.place.root.node.pos[0], socket.place.root.node.pos[1] - 40];
    joiner.collapse();
    mixer.connect(mixer.findOutputSlot("names"), joiner, joiner.findInputSlot("string_b"));
    wire(joiner, joiner.outputs[0].name, socket, "filename_prefix");
  }
}

function restoreRoleAfter(mixer, { node: rewriter }) {
  const { graph } = rewriter;
  const restorer = LiteGraph.createNode(RESTORER);
  graph.add(restorer);
  restorer.pos = [rewriter.pos[0], rewriter.pos[1] + rewriter.size[1] + GAP];
  for (const link of (rewriter.outputs[0].links ?? []).map((id) => graph.links.get(id))) {
    const user = graph.getNodeById(link.target_id);
    if (user) restorer.connect(0, user, link.target_slot);
    else graph.outputs[link.target_slot].connect(restorer.outputs[0], restorer);
  }
  rewriter.connect(0, restorer, restorer.findInputSlot("text"));
  const flat = new FlatGraph();
  const cast = flat
    .socketsOf(flat.placeOf(restorer))
    .find((socket) => socket.input.name === "cast");
  wire(mixer, "cast", cast, "cast");
}

/** In the first free room to the left of the node. */
function placeBeside(mixer, node) {
  const [width, height] = MIXER_SIZE;
  const top = node.pos[1];
  const isInRow = ({ pos, size }) => top - GAP < pos[1] + size[1] && pos[1] - GAP < top + height;
  const row = rootGraph().nodes.filter((other) => other !== mixer && isInRow(other));
  let left = node.pos[0];
  for (const { pos, size } of row.sort((a, b) => b.pos[0] - a.pos[0])) {
    const isCovered = left < pos[0] + size[0] && pos[0] < left + width;
    if (isCovered) left = pos[0] - width - 2 * GAP;
  }
  mixer.pos = [left, top];
  mixer.setSize(MIXER_SIZE);
}

/** Brings the new node into view at a size that can be read, with its neighbour if there is room. */
function show(mixer, neighbour) {
  const { canvas } = app;
  if (canvas.graph !== rootGraph()) canvas.setGraph(rootGraph());
  const { width, height } = canvas.canvas.getBoundingClientRect();
  const [left, top] = [100, 150]; // clear of the editor's bars
  const span = neighbour.pos[0] + neighbour.size[0] - mixer.pos[0];
  const scale = Math.max(
    0.7,
    Math.min(1, (height - top - 40) / mixer.size[1], (width - left - 40) / span),
  );
  canvas.ds.scale = scale;
  canvas.ds.offset[0] = left / scale - mixer.pos[0];
  canvas.ds.offset[1] = top / scale - mixer.pos[1];
  canvas.selectNode(mixer);
}

function warn(detail) {
  app.extensionManager.toast.add({ severity: "warn", summary: "Evenhand", detail, life: 8000 });
}

app.registerExtension({
  name: "evenhand.mixThisPrompt",
  getNodeMenuItems(node) {
    const graph = new FlatGraph();
    const place = graph.placeOf(node);
    if (!place) return [];
    if (node.type === MIXER) {
      const canWire =
        !place.parent && Object.values(unwired(graph, node)).some((sockets) => sockets.length);
      return canWire
        ? [
            SEPARATOR,
            { content: "Wire seeds and names", callback: () => asOneStep(() => wireTheRest(node)) },
          ]
        : [];
    }
    const items = promptBoxes(graph, place).flatMap((box, index) => {
      const which = index ? ` (${labelOf(box)})` : "";
      const mixer = mixerBeside(graph, box);
      if (!mixer)
        return {
          content: `Mix this prompt${which}`,
          callback: () => asOneStep(() => mixThis(graph, box)),
        };
      if (mixer.parent || isInLine(graph, box, mixer)) return [];
      const replaceText = () => {
        feed(mixer.node, box.outermost);
        wireTheRest(mixer.node);
      };
      return {
        content: `Replace with the mixed prompt${which}`,
        callback: () => asOneStep(replaceText),
      };
    });
    return items.length ? [SEPARATOR, ...items] : [];
  },
});
