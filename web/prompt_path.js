// The path of a prompt through somebody's workflow: its seeds, save nodes and language models.
// nodes/graph/wiring.py finds the seeds of the queued graph by the same rules.
import { isOurs, isPaid, KEEP } from "./nodes.js";

const SEED_NAME = /(^|[._])seed$/;
export const BATCH_SIZE_NAME = /(^|\.)(batch_size|n|number_of_images|num_images|max_images)$/;
const LANGUAGE_MODEL_SETTING = /seed|temperature|max_(length|tokens)|system/;

export const givesText = ({ node }) => node.outputs?.[0]?.type === "STRING";

export function socketsMatching(instances, pattern) {
  const sockets = instances.flatMap((instance) => instance.sockets);
  return sockets.filter(({ input }) => pattern.test(input.name));
}

/** The sockets as the user sees them, each once. */
export function visibleSockets(sockets) {
  const visible = [];
  for (const { outermost } of sockets) {
    if (!visible.some((other) => other.equals(outermost))) visible.push(outermost);
  }
  return visible;
}

function isLanguageModel(instance) {
  const isModelInput = (input) => input.type === "CLIP" || LANGUAGE_MODEL_SETTING.test(input.name);
  return givesText(instance) && !isOurs(instance.node) && instance.node.inputs.some(isModelInput);
}

/** The active nodes that a prompt reaches, starting from the sockets where it arrives. */
export class PromptPath {
  constructor(graph, sockets) {
    this.graph = graph;
    const reached = graph.downstream(sockets.map((socket) => socket.instance));
    this.instances = reached.filter((instance) => instance.isActive);
  }

  static fromBox(graph, box) {
    return new PromptPath(graph, graph.socketsBehind(box.outermost));
  }

  /** The path of the prompts that a Mix Prompt Text node gives. */
  static fromMixNode(graph, node) {
    const output = node.findOutputSlot("prompts");
    return new PromptPath(graph, graph.socketsFedBy(graph.instanceOf(node), output));
  }

  /** Says whether the two prompts end up in the same picture. */
  meets(other) {
    return this.instances.some((instance) => other.instances.includes(instance));
  }

  /** The seeds at the top level, since one that a subgraph hides is fixed on purpose; or else all. */
  get seeds() {
    const noiseSources = this.instances
      .filter((instance) => !givesText(instance))
      .flatMap((instance) => this.#noiseSources(instance));
    const seeds = visibleSockets(socketsMatching(noiseSources, SEED_NAME));
    const atTopLevel = seeds.filter((socket) => !socket.instance.parent);
    return atTopLevel.length ? atTopLevel : seeds;
  }

  /** The nodes whose seed decides what this one draws. A refiner goes on with an earlier noise. */
  #noiseSources(instance) {
    const isRefiner = ["disable", false].includes(instance.socketNamed("add_noise")?.typedValue);
    if (isRefiner) {
      const earlierSampler = this.#supplier(instance, "latent_image");
      return earlierSampler ? this.#noiseSources(earlierSampler) : [];
    }
    const noiseNode = this.#supplier(instance, "noise");
    return noiseNode ? [instance, noiseNode] : [instance];
  }

  #supplier(instance, inputName) {
    const socket = instance.socketNamed(inputName);
    return socket && this.graph.sourceOf(socket)?.instance;
  }

  /** The `filename_prefix` of each save node that gets every picture, which one after Keep does not. */
  get fileNames() {
    const afterKeep = this.graph.downstream(
      this.instances.filter(({ node }) => node.type === KEEP),
    );
    const stockNodes = this.instances.filter(
      (instance) => !isOurs(instance.node) && !afterKeep.includes(instance),
    );
    return visibleSockets(socketsMatching(stockNodes, /^filename_prefix$/));
  }

  /** For each language model that rewrites the prompt, the node that gives its finished text. */
  get rewriters() {
    const afterPictures = this.graph.downstream(this.instances.filter((each) => !givesText(each)));
    const models = this.instances.filter(
      (instance) => isLanguageModel(instance) && !afterPictures.includes(instance),
    );
    return [...new Set(models.map((model) => this.#lastTextNodeAfter(model)))];
  }

  /** Follows a text through nodes that only tidy it, such as one that unpacks a JSON answer. */
  #lastTextNodeAfter(instance) {
    const users = new Set(this.graph.socketsFedBy(instance, 0).map((socket) => socket.instance));
    const [next, ...others] = [...users].filter((user) => this.#feedsAnything(user));
    if (!next || others.length) return instance;
    const onlyTidies = givesText(next) && !isOurs(next.node) && !/switch/i.test(next.node.type);
    return onlyTidies ? this.#lastTextNodeAfter(next) : instance;
  }

  #feedsAnything(instance) {
    return this.graph.wires.some(({ source }) => source?.instance === instance);
  }

  /** The largest batch size on the path, or in an empty latent that is wired into it. */
  get picturesForEachPrompt() {
    const latentSources = this.graph.wires
      .filter(({ socket, source }) => source && socket.input.type === "LATENT")
      .filter(({ socket }) => this.instances.includes(socket.instance))
      .map(({ source }) => source.instance);
    const sizes = socketsMatching([...this.instances, ...latentSources], BATCH_SIZE_NAME).map(
      (socket) => {
        const source = this.graph.sourceOf(socket);
        const value = source ? source.instance.node.widgets?.[0]?.value : socket.typedValue;
        return Number(value) || 1;
      },
    );
    return Math.max(1, ...sizes);
  }

  get paidCallsForEachPrompt() {
    return this.instances.filter(({ node }) => isPaid(node)).length;
  }

  get makesVideo() {
    return this.instances.some(({ node }) => node.outputs?.some(({ type }) => type === "VIDEO"));
  }
}
