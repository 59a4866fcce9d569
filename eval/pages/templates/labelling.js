// Asks about each person of the sample on each axis, and saves the file that `--labels` takes.
const element = (id) => document.getElementById(id);
const dialog = element("labelling");
const people = [...dialog.querySelectorAll("img")];
const axes = JSON.parse(dialog.dataset.classes);
const KEYS = "123456789abcdefghijklmnpqrstuvwxyz";
const NONE_OF_THESE = { key: "o", text: "None of these", label: "other" };
const CANNOT_TELL = { key: "0", text: "Cannot tell", label: "?" };

const questions = people.flatMap((person) =>
  axes.map(([axis, classes]) => ({ person, axis, classes, id: answerId(person, axis) })),
);
// Answers outlive a closed tab. All local files may share one store, so the key names this sample.
const storeKey = `evenhand labels ${checksum(people.map((each) => each.src) + dialog.dataset.classes)}`;
const answers = withStore(() => JSON.parse(localStorage.getItem(storeKey))) ?? {};
let place = 0;

function answerId(person, axis) {
  return JSON.stringify([person.dataset.file, person.dataset.person, axis]);
}

function checksum(text) {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (sum * 31 + text.charCodeAt(index)) | 0;
  return sum;
}

// A browser may refuse the store. The answers then last as long as the page is open.
function withStore(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

function choicesFor(question) {
  if (!question) return [];
  const classes = question.classes.map((name, index) => ({ key: KEYS[index], text: name, label: name }));
  return [...classes, NONE_OF_THESE, CANNOT_TELL];
}

function show() {
  const question = questions[place];
  for (const person of people) person.hidden = person !== question?.person;
  const who = question?.person.dataset.person ? "the person in the frame" : "the main person";
  element("question").textContent = question
    ? `How does ${who} look: ${question.axis.replaceAll("_", " ")}?`
    : "That was the last.";
  element("progress").textContent = question
    ? `Person ${people.indexOf(question.person) + 1} of ${people.length}`
    : "";
  element("next-step").hidden = Boolean(question);
  element("choices").replaceChildren(...choicesFor(question).map(buttonFor));
  dialog.focus();
}

function buttonFor(choice) {
  const button = document.createElement("button");
  if (choice.key) button.appendChild(document.createElement("kbd")).textContent = choice.key;
  button.append(` ${choice.text}`);
  button.setAttribute("aria-pressed", answers[questions[place].id] === choice.label);
  button.onclick = () => answer(choice);
  return button;
}

function answer(choice) {
  answers[questions[place].id] = choice.label;
  withStore(() => localStorage.setItem(storeKey, JSON.stringify(answers)));
  place += 1;
  show();
}

function goBack() {
  place = Math.max(0, place - 1);
  show();
}

function csvCell(text) {
  const harmless = /^\s*[=+\-@]/.test(text) ? `'${text}` : text; // or a spreadsheet would run it
  return `"${harmless.replaceAll('"', '""')}"`;
}

function save() {
  const rows = [["file", "person", ...axes.map(([axis]) => axis)]];
  for (const person of people) {
    const labels = axes.map(([axis]) => answers[answerId(person, axis)] ?? "");
    if (labels.some(Boolean)) rows.push([person.dataset.file, person.dataset.person, ...labels]);
  }
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`\ufeff${text}`], { type: "text/csv" }));
  link.download = "labels.csv";
  link.click();
}

element("start-labelling").onclick = () => {
  const firstOpen = questions.findIndex((question) => !(question.id in answers));
  place = firstOpen < 0 ? questions.length : firstOpen;
  dialog.showModal();
  show();
};
element("back").onclick = goBack;
element("save").onclick = save;
element("close").onclick = () => dialog.close();
dialog.tabIndex = -1;
dialog.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const choice = choicesFor(questions[place]).find(({ key }) => key === event.key.toLowerCase());
  if (choice) answer(choice);
  else if (event.key === "Backspace") goBack();
  else if (event.key === "Enter" && event.target === dialog) save();
};
