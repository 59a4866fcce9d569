// "Keep a set": adds Keep and Report after the pictures that a Mix Prompt Text asks for.
import { FlatGraph, rootGraph } from "./flat_graph.js";
import { isOurs, KEEP, REPORT, widgetNamed } from "./nodes.js";
import { bringIntoView, GAP } from "./placing.js";
import { PromptPath } from "./prompt_path.js";
import { readerOfSampleModel } from "./sample_models.js";
import { addMissingWires } from "./wiring.js";

const KEEP_SIZE = [600, 900];
const MAX_PREFIX_LENGTH = 20; // in Chinese, that is 60 of the 80 bytes that a set's name may have

/** The wire that brings the finished pictures or videos to a save node, if Keep does not take them yet. */
export function wireOfResults(graph, mixNode) {
  const { instances } = PromptPath.fromMixNode(graph, mixNode);
  if (instances.some(({ node }) => node.type === KEEP)) return undefined;
  const displays = instances.filter(
    ({ node, parent }) => !parent && !isOurs(node) && node.constructor.nodeData?.output_node,
  );
  const savers = displays.filter((instance) => instance.socketNamed("filename_prefix"));
  return (savers.length ? savers : displays)
    .flatMap((instance) => instance.sockets)
    .findLast(({ input, link }) => link && ["IMAGE", "VIDEO"].includes(input.type))?.link;
}

export function keepASet(mixNode, wire) {
  addMissingWires(mixNode);
  const graph = rootGraph();
  const left = Math.max(...graph.nodes.map(({ pos, size }) => pos[0] + size[0])) + GAP;
  const [keep, report] = [KEEP, REPORT].map((type) => graph.add(LiteGraph.createNode(type)));
  keep.setSize(KEEP_SIZE);
  keep.pos = [left, mixNode.pos[1]];
  report.pos = [left + KEEP_SIZE[0] + GAP, mixNode.pos[1]];

  graph.getNodeById(wire.origin_id).connect(wire.origin_slot, keep, keep.findInputSlot("images"));
  const join = (from, name, to) =>
    from.connect(from.findOutputSlot(name), to, to.findInputSlot(name));
  join(mixNode, "cast", keep);
  join(keep, "readings", report);
  join(keep, "cast", report);

  widgetNamed(mixNode, "set").value ||= newSetName(widgetNamed(mixNode, "filename_prefix").value);
  const wired = new FlatGraph();
  const reader = readerOfSampleModel(wired.upstream([wired.instanceOf(keep)]));
  if (reader) widgetNamed(keep, "reader").value = reader;
  for (const node of [mixNode, keep]) node.showChangedSettings();
  bringIntoView(keep, report);
}

/** Many workflows share a prefix, so the time keeps this set apart from theirs. */
function newSetName(prefix) {
  const words = prefix.replace(/%[^%]*%/g, "").match(/[\p{L}\p{N}-]+/gu) ?? ["set"];
  const time = new Date().toLocaleString("sv").slice(0, 16).replace(" ", "_").replace(":", "");
  return `${[...words.join("_")].slice(0, MAX_PREFIX_LENGTH).join("")}_${time}`;
}
