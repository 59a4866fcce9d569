// The workflow as the server will see it: one flat list of nodes, with every subgraph unpacked.
import { app } from "../../scripts/app.js";

const SUBGRAPH_INPUTS = "-10"; // the id of the node through which a subgraph's inputs arrive
const MUTED = 2;
const BYPASSED = 4;

export const rootGraph = () => app.rootGraph ?? app.graph;

const linkInto = (node, input) => (input?.link == null ? null : node.graph.links.get(input.link));

/** One node in one copy of a subgraph. `parent` is the place of that subgraph's own node. */
class Place {
  constructor(node, parent) {
    this.node = node;
    this.parent = parent;
    this.id = parent ? `${parent.id}:${node.id}` : String(node.id);
    this.isActive = ![MUTED, BYPASSED].includes(node.mode) && (parent?.isActive ?? true);
    this.children = (node.subgraph?.nodes ?? []).map((inner) => new Place(inner, this));
  }

  get root() {
    return this.parent?.root ?? this;
  }
}

/** One input of one place. */
export class Socket {
  constructor(place, input) {
    this.place = place;
    this.input = input;
    this.link = linkInto(place.node, input);
  }

  get widget() {
    const { node } = this.place;
    const name = this.input.widget?.name;
    return (
      name &&
      (node.getWidgetFromSlot?.(this.input) ?? node.widgets?.find((each) => each.name === name))
    );
  }

  /** The socket that the user sees: on the subgraph's node, if this one is passed in from there. */
  get outermost() {
    const { parent } = this.place;
    if (String(this.link?.origin_id) !== SUBGRAPH_INPUTS || !parent) return this;
    return new Socket(parent, parent.node.inputs[this.link.origin_slot]).outermost;
  }
}

export class FlatGraph {
  constructor() {
    const withInner = (place) => [place, ...place.children.flatMap(withInner)];
    this.top = rootGraph().nodes.map((node) => new Place(node, null));
    this.places = this.top.flatMap(withInner);
    this.real = this.places.filter((place) => !place.node.subgraph);
  }

  placeOf(node) {
    return this.places.find((place) => place.node === node);
  }

  socketsOf(place) {
    return (place.node.inputs ?? []).map((input) => new Socket(place, input));
  }

  /** The place and the output that feed a socket, or null where its value is typed. */
  sourceOf(socket) {
    const { place, link } = socket.outermost;
    return link ? this.#origin(place.parent, link) : null;
  }

  #origin(parent, link) {
    if (String(link.origin_id) === SUBGRAPH_INPUTS) {
      return this.sourceOf(new Socket(parent, parent.node.inputs[link.origin_slot]));
    }
    const place = (parent?.children ?? this.top).find(
      ({ node }) => String(node.id) === String(link.origin_id),
    );
    if (!place?.node.subgraph) return place ? { place, output: link.origin_slot } : null;
    const inner = place.node.subgraph.outputs[link.origin_slot]?.getLinks()[0];
    return inner ? this.#origin(place, inner) : null;
  }

  /** Every socket of every real node, with its source. */
  get wires() {
    this.cachedWires ??= this.real
      .flatMap((place) => this.socketsOf(place))
      .map((socket) => ({ socket, source: this.sourceOf(socket) }));
    return this.cachedWires;
  }

  #wiresBy(end) {
    const grouped = new Map();
    for (const each of this.wires) {
      const place = each[end]?.place;
      if (!grouped.has(place)) grouped.set(place, []);
      grouped.get(place).push(each);
    }
    return (place) => grouped.get(place) ?? [];
  }

  /** These places, and all that their results reach through sockets that `mayPass`. */
  downstream(places, mayPass = () => true) {
    const [found, wiresFrom] = [new Set(places), this.#wiresBy("source")];
    for (const place of found) {
      for (const { socket } of wiresFrom(place)) if (mayPass(socket)) found.add(socket.place);
    }
    return [...found];
  }

  /** These places, and all that they need. */
  upstream(places) {
    const [found, wiresInto] = [new Set(places), this.#wiresBy("socket")];
    for (const place of found) {
      for (const { source } of wiresInto(place)) if (source) found.add(source.place);
    }
    return [...found];
  }

  /** The real sockets behind one that the user sees. */
  behind(shown) {
    return this.wires
      .map(({ socket }) => socket)
      .filter((socket) => {
        const outer = socket.outermost;
        return outer.place.id === shown.place.id && outer.input === shown.input;
      });
  }

  /** The sockets that one output of a place feeds. */
  fedBy(place, output) {
    const isFed = ({ source }) => source?.place === place && source.output === output;
    return this.wires.filter(isFed).map(({ socket }) => socket);
  }
}

/** Wires an output of a node of the top graph to a socket, through new inputs on any subgraphs between. */
export function wire(node, outputName, socket, newInputName) {
  let { place, input } = socket.outermost;
  for (; place.parent; place = place.parent) {
    const outer = place.parent.node;
    const taken = new Set(outer.subgraph.inputs.map(({ name }) => name));
    let name = newInputName;
    for (let number = 2; taken.has(name); number++) name = `${newInputName}_${number}`;
    outer.subgraph.addInput(name, input.type).connect(input, place.node);
    input = outer.inputs.find((each) => each.name === name);
  }
  node.connect(node.findOutputSlot(outputName), place.node, place.node.inputs.indexOf(input));
}
