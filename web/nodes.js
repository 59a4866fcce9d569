// The ids of our nodes, and small questions that several scripts ask of a node.

export const MIX_PROMPT_TEXT = "EvenhandPromptText";
export const KEEP = "EvenhandKeep";
export const RESTORE_ROLE = "EvenhandRestoreRole";
export const CUT_PEOPLE = "EvenhandCutPeople";
export const PASTE_PEOPLE = "EvenhandPastePeople";
export const REPORT = "EvenhandReport";

export const isOurs = (node) => Boolean(node.comfyClass?.startsWith("Evenhand"));

/** Says whether each run of the node is a call to a paid API. */
export const isPaid = (node) => Boolean(node.constructor.nodeData?.api_node);

export const widgetNamed = (node, name) => node.widgets.find((widget) => widget.name === name);

/** The options that the node's Python class declares for an input, such as `multiline`. */
export function inputOptions(node, name) {
  const { required, optional } = node.constructor.nodeData?.input ?? {};
  const [, options] = required?.[name] ?? optional?.[name] ?? [];
  return options ?? {};
}

/** Has `callback` run after a method of the object, as well as whatever other packs put there. */
export function runAfter(object, methodName, callback) {
  const earlier = object[methodName];
  object[methodName] = function (...args) {
    const result = earlier?.apply(this, args);
    callback();
    return result;
  };
}
