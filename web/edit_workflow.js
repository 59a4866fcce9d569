// Finds the edit that a node takes part in: its instruction, its picture and its result.
import { gives, isSameSource, takersOf, typeOf, walkBack, walkBackAsSet } from "./edit_pictures.js";
import { CUT_PEOPLE, isOurs, isPaid, MIX_PROMPT_TEXT } from "./nodes.js";
import { boxesWithSameText, promptBoxesOf } from "./prompt_boxes.js";
import { givesText, PromptPath, visibleSockets } from "./prompt_path.js";

// A workflow with one of these nodes does something else with its picture than follow an instruction.
const OTHER_JOBS = [
  /Canny|Depth|Lotus|Pose|Preprocessor/, // traces it
  /Outpaint|Expand|Upscale(?!WithModel)|ImageEnhance/, // enlarges it
  /Layer|StyleTransfer|Relight|VTO|TryOn|TextToImage|FirstLastFrame/,
];
const ONLY_GUIDES = /ControlNet|style|character|image_prompt/;
const FINISHES_EDIT = /Composite|ImageFromBatch/;
const FRAME_RATE = /^(fps|frame_rate)$/;

const dealsRoles = ({ node }) => [CUT_PEOPLE, MIX_PROMPT_TEXT].includes(node.type);

/**
 * Returns null unless Cut People and Paste People can be wired around the node's edit. Otherwise:
 * - `boxes`, the sockets that take the instruction, and `masks`, those that take a mask;
 * - `picture`, the top-level output that is edited, and `pictureSockets`, where it goes in;
 * - `references`, the sockets that take other pictures;
 * - `instances`, the nodes from there to the `result`, and the `takers` of that result.
 */
export function editAround(graph, instance) {
  const clicked = instructionBoxOf(graph, instance);
  const ends = clicked ? boxesAtTheModel(graph, clicked) : [];
  const drawer = drawerOf(graph, ends);
  if (!drawer || ends.some((box) => isDealtAlready(graph, box))) return null;
  const stages = stagesOfResult(graph, drawer);
  if (!stages) return null;

  const twins = boxesWithSameText(graph, ends[0])
    .flatMap((box) => boxesAtTheModel(graph, box))
    .filter((box) => drawerOf(graph, [box]) === drawer);
  const users = [...ends, ...twins].flatMap((box) => graph.socketsBehind(box));
  // The instruction is exact, so it also goes past a language model inside a subgraph.
  const { rewriters } = new PromptPath(graph, users);
  const rewritten = rewriters.flatMap((rewriter) => graph.socketsFedBy(rewriter, 0));
  const boxes = visibleSockets([...ends, ...twins, ...rewritten]);
  const staysWired = (socket) => !boxes.some((each) => each.equals(socket.outermost));
  const takers = stages
    .flatMap((stage) => takersOf(graph, stage))
    .filter((socket) => !stages.some((stage) => stage.instance === socket.instance));
  const result = stages.at(-1);
  const last = graph.sourceOf(takersOf(graph, result)[0]).instance;
  const afterPrompt = graph.downstream(users.map((socket) => socket.instance));

  const running = walkBackAsSet(graph, last, afterPrompt, staysWired);
  const picture = running.pictures[0]?.origin;
  if (!picture || !isAnEdit(graph, running, picture)) return null;
  const { instances, pictures, masks } = walkBack(graph, last, afterPrompt, staysWired);
  const socketsOf = (some) => visibleSockets(some.map(({ socket }) => socket));
  return {
    boxes,
    picture,
    pictureSockets: socketsOf(pictures.filter(({ origin }) => isSameSource(origin, picture))),
    references: socketsOf(pictures.filter(({ origin }) => !isSameSource(origin, picture))),
    masks: visibleSockets(masks),
    instances: instances.filter((each) => each.isActive),
    result,
    takers,
  };
}

/** A subgraph's node that shows no prompt stands for the one that is typed inside it. */
function instructionBoxOf(graph, instance) {
  if (!instance.isActive) return null;
  const [own] = promptBoxesOf(graph, instance);
  const inner = () => instance.children.map((child) => instructionBoxOf(graph, child));
  return own?.outermost ?? inner().find(Boolean) ?? null;
}

/** Follows a text past the top-level nodes that add to it or rewrite it, to those that use it. */
function boxesAtTheModel(graph, box) {
  const { instance } = box;
  if (!instance.node.outputs?.length) return []; // it only shows the text
  if (instance.parent || !givesText(instance)) return [box];
  const later = takersOf(graph, { instance, output: 0 });
  return later.flatMap((socket) => boxesAtTheModel(graph, socket));
}

/** Says whether the box's text comes from a node that deals roles. */
function isDealtAlready(graph, box) {
  const source = graph.sourceOf(box);
  if (!source || typeOf(source) === "IMAGE") return false;
  if (dealsRoles(source.instance)) return true;
  return source.instance.sockets.some((socket) => isDealtAlready(graph, socket));
}

/** The node that draws the final picture from these boxes. Null unless there is exactly one. */
function drawerOf(graph, boxes) {
  const users = boxes.flatMap((box) => graph.socketsBehind(box)).map((socket) => socket.instance);
  const takesNoPicture = (socket) => !["IMAGE", "MASK"].includes(typeOf(graph.sourceOf(socket)));
  const drawers = graph
    .downstream(users, takesNoPicture)
    .filter((each) => each.isActive && gives(each, "IMAGE"));
  const isDraft = (each) =>
    graph
      .downstream([each])
      .slice(1)
      .some((it) => drawers.includes(it));
  const [drawer, ...others] = drawers.filter((each) => !isDraft(each));
  return drawer && !others.length && !isOurs(drawer.node) ? drawer : null;
}

/**
 * The top-level outputs through which the edit passes, from the node that draws it to the last that
 * finishes it. Null unless it is one still picture, which something takes.
 */
function stagesOfResult(graph, drawer) {
  const isFrames = ({ instance }) => instance.node.inputs.some(({ name }) => FRAME_RATE.test(name));
  if (graph.socketsFedBy(drawer, 0).some(isFrames)) return null;
  const editor = graph.instanceOf(drawer.topLevelNode);
  if (editor.children.some((child) => gives(child, "VIDEO"))) return null;
  const outputs = usedPictureOutputs(graph, editor);
  if (!outputs.length || (drawer.parent && outputs.length > 1)) return null;
  const stages = [outputs[0]];
  for (const stage of stages) {
    const finisher = takersOf(graph, stage)
      .map((socket) => socket.instance)
      .find(({ node, isActive }) => isActive && FINISHES_EDIT.test(node.type));
    if (finisher) stages.push(...usedPictureOutputs(graph, finisher).slice(0, 1));
  }
  return stages;
}

function usedPictureOutputs(graph, instance) {
  return instance.node.outputs
    .map((_, output) => ({ instance, output }))
    .filter((source) => typeOf(source) === "IMAGE" && takersOf(graph, source).length);
}

/** A sampler at full denoise takes nothing from its latent but the size. */
const drawsAnew = ({ instance }) => instance.socketNamed("denoise")?.typedValue === 1;

/** Says whether a model is given the picture itself to change, and not as a style or an outline. */
function isAnEdit(graph, { instances, masks }, picture) {
  const involved = [...instances, picture.instance, ...picture.instance.children];
  const isOtherJob = (each) =>
    each.isActive && (gives(each, "VIDEO") || OTHER_JOBS.some((job) => job.test(each.node.type)));
  if (involved.some(isOtherJob) || involved.some(dealsRoles)) return false;
  const takesItIn = (socket) => {
    const { instance, input } = socket;
    const source = graph.sourceOf(socket);
    if (!source || typeOf(source) !== "IMAGE") return false;
    if (masks.some((mask) => mask.instance === instance)) return true;
    if (ONLY_GUIDES.test(`${instance.node.type} ${input.name}`)) return false;
    if (isPaid(instance.node)) return gives(instance, "IMAGE");
    if (gives(instance, "CONDITIONING")) return true;
    return gives(instance, "LATENT") && !graph.socketsFedBy(instance, 0).every(drawsAnew);
  };
  return instances.some((instance) => instance.isActive && instance.sockets.some(takesItIn));
}
