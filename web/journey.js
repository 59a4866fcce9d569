// Tells what the nodes of somebody's workflow are for: prompt boxes, seeds, save nodes and rewriters.
const PROMPT_NAME = /prompt|text|value|string|positive|caption|description|clip_[lg]|t5xxl/i;
const OTHER_NAME = /negative|system|trigger|file|expression/i;
const SEED_NAME = /(^|[._])seed$/;
const COUNT_NAME = /(^|\.)(batch_size|n|number_of_images|num_images|max_images)$/;
const LANGUAGE_MODEL_SETTING = /seed|temperature|max_(length|tokens)|system/;

const definitionOf = (place) => place.node.constructor.nodeData ?? {};
const givesText = (place) => place.node.outputs?.[0]?.type === "STRING";
const isNotNegative = (socket) => !/negative|cond2/.test(socket.input.name);

export const isOurs = (node) => Boolean(node.comfyClass?.startsWith("Evenhand"));
export const labelOf = (socket) => socket.widget?.label || socket.input.label || socket.input.name;

/** The sockets of a node that hold a positive prompt, the likeliest first. */
export function promptBoxes(graph, place) {
  if (isOurs(place.node) || /negative|system/i.test(place.node.title)) return [];
  if (place.node.type === "PrimitiveNode") {
    const isFed = (box) => graph.sourceOf(box)?.place === place;
    return graph.top
      .filter((other) => other.node.type !== "PrimitiveNode")
      .flatMap((other) => promptBoxes(graph, other))
      .filter(isFed)
      .slice(0, 1);
  }
  const boxes = graph.socketsOf(place).filter((socket) => {
    const { widget, input } = socket;
    const names = `${input.name} ${labelOf(socket)}`;
    const isBox =
      widget?.type === "customtext" || (input.type === "STRING" && /prompt$/.test(input.name));
    return (
      isBox &&
      PROMPT_NAME.test(names) &&
      !OTHER_NAME.test(names) &&
      !isOnlyNegative(graph, socket.outermost)
    );
  });
  const hasText = (socket) => Boolean(socket.outermost.link || socket.outermost.widget?.value);
  const rank = (socket) =>
    4 * (labelOf(socket) === "prompt") + 2 * hasText(socket) + (socket.input.name === "t5xxl");
  return boxes.sort((a, b) => rank(b) - rank(a));
}

function isOnlyNegative(graph, shown) {
  const users = graph.behind(shown).map((socket) => socket.place);
  const isNoPicture = (place) => ["STRING", "CONDITIONING"].includes(place.node.outputs?.[0]?.type);
  const reached = graph.downstream(users, isNotNegative);
  return reached.every(isNoPicture) && graph.downstream(users).length > reached.length;
}

/** What a prompt that arrives at these sockets goes on to. */
export class Journey {
  constructor(graph, sockets) {
    this.graph = graph;
    this.places = graph
      .downstream(sockets.map((socket) => socket.place))
      .filter((place) => place.isActive);
  }

  #sockets(places, pattern) {
    return places
      .flatMap((place) => this.graph.socketsOf(place))
      .filter(({ input }) => pattern.test(input.name));
  }

  /** The nodes on the way, and those that give them something of this type. */
  #withSuppliers(type) {
    const supplies = ({ socket, source }) =>
      source && socket.input.type === type && this.places.includes(socket.place);
    const suppliers = this.graph.wires.filter(supplies).map(({ source }) => source.place);
    return [...new Set([...this.places, ...suppliers])];
  }

  /** The nodes whose seed decides what this one draws. A refiner goes on with an earlier noise. */
  #noiseOf(place) {
    const socketNamed = (name) =>
      this.graph.socketsOf(place).find(({ input }) => input.name === name);
    const goesOn = ["disable", false].includes(socketNamed("add_noise")?.outermost.widget?.value);
    const supply = socketNamed(goesOn ? "latent_image" : "noise");
    const supplier = supply && this.graph.sourceOf(supply)?.place;
    if (goesOn) return supplier ? this.#noiseOf(supplier) : [];
    return supplier ? [place, supplier] : [place];
  }

  /** Whether the two prompts end up in the same picture. */
  meets(other) {
    return this.places.some((place) => other.places.includes(place));
  }

  /** The seeds that the workflow shows, since a hidden one is fixed on purpose; failing that, all. */
  get seeds() {
    const drawing = this.places
      .filter((place) => !givesText(place))
      .flatMap((place) => this.#noiseOf(place));
    const seeds = this.#sockets(drawing, SEED_NAME).map((socket) => socket.outermost);
    const shown = seeds.filter((socket) => !socket.place.parent);
    return withoutRepeats(shown.length ? shown : seeds);
  }

  get fileNames() {
    const savers = this.places.filter((place) => !isOurs(place.node));
    return withoutRepeats(
      this.#sockets(savers, /^filename_prefix$/).map((socket) => socket.outermost),
    );
  }

  /** Where each language model's rewriting of the prompt is ready, after any unpacking of its answer. */
  get rewriters() {
    const thinks = (input) => input.type === "CLIP" || LANGUAGE_MODEL_SETTING.test(input.name);
    const takesPrompt = (place) => givesText(place) && place.node.inputs.some(thinks);
    const afterPictures = this.graph.downstream(this.places.filter((place) => !givesText(place)));
    const models = this.places.filter(
      (place) => takesPrompt(place) && !isOurs(place.node) && !afterPictures.includes(place),
    );
    return [...new Set(models.map((place) => this.#lastTextAfter(place)))];
  }

  #lastTextAfter(place) {
    const isUsed = (user) =>
      user.node.outputs?.some((_, output) => this.graph.fedBy(user, output).length);
    const users = [...new Set(this.graph.fedBy(place, 0).map((socket) => socket.place))].filter(
      isUsed,
    );
    const [next] = users;
    const goesOn =
      users.length === 1 &&
      givesText(next) &&
      !isOurs(next.node) &&
      !/switch/i.test(next.node.type);
    return goesOn ? this.#lastTextAfter(next) : place;
  }

  get picturesForEachPrompt() {
    const counts = this.#sockets(this.#withSuppliers("LATENT"), COUNT_NAME).map((socket) => {
      const source = this.graph.sourceOf(socket);
      return (
        Number(source ? source.place.node.widgets?.[0]?.value : socket.outermost.widget?.value) || 1
      );
    });
    return Math.max(1, ...counts);
  }

  get paidNodes() {
    return this.places.filter((place) => definitionOf(place).api_node).length;
  }

  get makesVideo() {
    return this.places.some((place) => place.node.outputs?.some(({ type }) => type === "VIDEO"));
  }
}

function withoutRepeats(sockets) {
  const isSame = (a, b) => a.place === b.place && a.input === b.input;
  return sockets.filter(
    (socket, index) => sockets.findIndex((other) => isSame(socket, other)) === index,
  );
}
