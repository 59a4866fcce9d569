// What Cut People shows before anything is queued, if its crops go to a paid API.
import { isPaid, PASTE_PEOPLE } from "./nodes.js";
import { translated } from "./texts.js";

/** Returns the notes of the last run, if any, under a line that says what a queue costs. */
export function withPaidCalls(graph, instance, lastRun) {
  const isBeforePasting = (socket) => socket.instance.node.type !== PASTE_PEOPLE;
  const users = graph.socketsFedBy(instance, instance.node.findOutputSlot("crops"));
  const editors = graph.downstream(
    users.map((socket) => socket.instance),
    isBeforePasting,
  );
  const paid = editors.filter(({ node, isActive }) => isActive && isPaid(node));
  if (!paid.length) return lastRun;

  const number = paid.length * instance.socketNamed("versions").typedValue;
  const calls = translated(number === 1 ? "1 paid API call" : "{number} paid API calls");
  const cost = translated("Each queue makes {calls} for each person in the picture.")
    .replace("{calls}", calls)
    .replace("{number}", number);
  return { ...lastRun, text: lastRun ? `${cost}\n${lastRun.text}` : cost, warns: true };
}
