// The workflow as the server will see it: one flat list of nodes, with every subgraph unpacked.
import { app } from "../../scripts/app.js";

const SUBGRAPH_INPUTS_ID = "-10"; // the editor's id for the node through which a subgraph's inputs arrive
const MUTED = 2;
const BYPASSED = 4;

export const rootGraph = () => app.rootGraph ?? app.graph;

const comesFromSubgraphInput = (link) => String(link?.origin_id) === SUBGRAPH_INPUTS_ID;

/**
 * One use of a node. A subgraph that stands twice in a workflow shares its nodes, so each of them
 * has two instances. `parent` is the instance of the subgraph's node, or null at the top level.
 */
class NodeInstance {
  constructor(node, parent) {
    this.node = node;
    this.parent = parent;
    this.id = parent ? `${parent.id}:${node.id}` : String(node.id); // as in the queued graph
    this.isActive = ![MUTED, BYPASSED].includes(node.mode) && (parent?.isActive ?? true);
    this.children = (node.subgraph?.nodes ?? []).map((inner) => new NodeInstance(inner, this));
  }

  /** The node of the top level that this one is, or is inside. */
  get topLevelNode() {
    return this.parent?.topLevelNode ?? this.node;
  }

  get sockets() {
    return (this.node.inputs ?? []).map((input) => new Socket(this, input));
  }

  socketNamed(name) {
    return this.sockets.find((socket) => socket.input.name === name);
  }
}

/** One input of one instance. Its value comes from a `link`, or is typed in a `widget`. */
class Socket {
  constructor(instance, input) {
    this.instance = instance;
    this.input = input;
    this.link = input?.link == null ? null : instance.node.graph.links.get(input.link);
  }

  get widget() {
    const { node } = this.instance;
    const name = this.input.widget?.name;
    if (!name) return undefined;
    return node.getWidgetFromSlot?.(this.input) ?? node.widgets?.find((each) => each.name === name);
  }

  get label() {
    return this.widget?.label || this.input.label || this.input.name;
  }

  /** The socket that the user sees: on the subgraph's node, if this one is passed in from there. */
  get outermost() {
    const { parent } = this.instance;
    if (!parent || !comesFromSubgraphInput(this.link)) return this;
    return new Socket(parent, parent.node.inputs[this.link.origin_slot]).outermost;
  }

  /** The value in the widget that the user sees. */
  get typedValue() {
    return this.outermost.widget?.value;
  }

  equals(other) {
    return this.instance.id === other.instance.id && this.input === other.input;
  }
}

/** A snapshot of the open workflow. Make a new one after changing any wire. */
export class FlatGraph {
  #wires;

  constructor() {
    const withInner = (instance) => [instance, ...instance.children.flatMap(withInner)];
    this.topLevel = rootGraph().nodes.map((node) => new NodeInstance(node, null));
    this.instances = this.topLevel.flatMap(withInner);
    /** The instances that the server will be sent: all but the nodes of subgraphs themselves. */
    this.queued = this.instances.filter((instance) => !instance.node.subgraph);
  }

  instanceOf(node) {
    return this.instances.find((instance) => instance.node === node);
  }

  /** The `instance` and the number of the `output` that feed a socket, or null if it is not wired. */
  sourceOf(socket) {
    const { instance, link } = socket.outermost;
    return link ? this.#startOfLink(instance.parent, link) : null;
  }

  /** Follows a link of `parent`'s subgraph backwards, into and out of other subgraphs. */
  #startOfLink(parent, link) {
    if (comesFromSubgraphInput(link)) {
      return this.sourceOf(new Socket(parent, parent.node.inputs[link.origin_slot]));
    }
    const siblings = parent?.children ?? this.topLevel;
    const instance = siblings.find(({ node }) => String(node.id) === String(link.origin_id));
    if (!instance) return null;
    if (!instance.node.subgraph) return { instance, output: link.origin_slot };
    const innerLink = instance.node.subgraph.outputs[link.origin_slot]?.getLinks()[0];
    return innerLink ? this.#startOfLink(instance, innerLink) : null;
  }

  /** Each `socket` of each queued node, with its `source`, which is null where it is not wired. */
  get wires() {
    this.#wires ??= this.queued
      .flatMap((instance) => instance.sockets)
      .map((socket) => ({ socket, source: this.sourceOf(socket) }));
    return this.#wires;
  }

  /** These instances, and all that their results reach through sockets that `mayPass`. */
  downstream(instances, mayPass = () => true) {
    const wiresFrom = groupBy(this.wires, ({ source }) => source?.instance);
    const found = new Set(instances);
    for (const instance of found) {
      for (const { socket } of wiresFrom.get(instance) ?? []) {
        if (mayPass(socket)) found.add(socket.instance);
      }
    }
    return [...found];
  }

  /** These instances, and all that they need. */
  upstream(instances) {
    const wiresInto = groupBy(this.wires, ({ socket }) => socket.instance);
    const found = new Set(instances);
    for (const instance of found) {
      for (const { source } of wiresInto.get(instance) ?? []) {
        if (source) found.add(source.instance);
      }
    }
    return [...found];
  }

  /** The sockets of queued nodes that get their value from one that the user sees. */
  socketsBehind(visible) {
    const sockets = this.wires.map(({ socket }) => socket);
    return sockets.filter((socket) => socket.outermost.equals(visible));
  }

  /** The sockets that one output of an instance feeds. */
  socketsFedBy(instance, output) {
    const isFed = ({ source }) => source?.instance === instance && source.output === output;
    return this.wires.filter(isFed).map(({ socket }) => socket);
  }
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/**
 * Wires an output of a top-level node, given by its name or number, to a socket.
 * Each subgraph in between gains an input.
 */
export function connect(node, output, socket, newInputName) {
  let { instance, input } = socket.outermost;
  while (instance.parent) {
    const subgraphNode = instance.parent.node;
    const name = unusedInputName(subgraphNode.subgraph, newInputName);
    subgraphNode.subgraph.addInput(name, input.type).connect(input, instance.node);
    input = subgraphNode.inputs.find((each) => each.name === name);
    instance = instance.parent;
  }
  node.connect(output, instance.node, instance.node.inputs.indexOf(input));
}

function unusedInputName(subgraph, wanted) {
  const taken = new Set(subgraph.inputs.map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}_${number}`;
  return name;
}
