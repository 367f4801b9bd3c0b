// Turns the rows that an admin marks as wrong into a policy file, and into commands.

const LIST_OF = { allow_text: "allowed_texts", allow_word: "allowed_words", block: "blocked_words" };
const VERB_OF = { allow_text: "allow", allow_word: "allow", block: "block", unblock: "remove" };

// JSON's strings are TOML's too, except that TOML forbids the delete character.
const tomlString = (text) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

function policyFile(policy, corrections) {
  const lists = Object.fromEntries(Object.entries(policy.lists).map(([key, list]) => [key, new Set(list)]));
  for (const [kind, words] of corrections) {
    if (kind === "allow_repeats") continue;
    // Words cannot be both blocked and allowed.
    for (const list of Object.values(lists)) list.delete(words);
    lists[LIST_OF[kind]]?.add(words);
  }
  const lines = Object.entries(lists)
    .filter(([, list]) => list.size)
    .map(([key, list]) => `${key} = [\n${[...list].map((each) => `    ${tomlString(each)},\n`).join("")}]\n`);
  const allowsRepeats = corrections.some(([kind]) => kind === "allow_repeats");
  return lines.join("") + (allowsRepeats ? policy.restWithRepeats : policy.rest);
}

// Returns null for a text that is too long for /words.
function command(policy, [kind, words]) {
  if (kind === "allow_repeats") return `/policy set patterns.flood.count ${policy.repeats}`;
  const phrase = words.replace(/[,،\s]+/g, " ").trim(); // /words would split it at these
  return phrase.length <= policy.longestWord ? `/words ${VERB_OF[kind]} ${phrase}` : null;
}

function setUpCorrections(panel) {
  const find = (selector) => panel.querySelector(selector);
  const policy = JSON.parse(panel.dataset.policy);
  const labels = JSON.parse(panel.dataset.labels);
  const bar = document.querySelector("#marked");
  const marks = [...document.querySelectorAll("#decisions .mark")];
  const chosen = new Map(); // from a row's mark to the list of its corrections

  const choicesOf = (mark) => JSON.parse(mark.dataset.corrections);

  function setMark(mark, choice = 0) {
    const list = document.createElement("select");
    list.setAttribute("aria-label", labels.choose);
    for (const [kind, words] of choicesOf(mark)) {
      list.add(new Option(labels[kind].replace("#", () => words)));
    }
    list.selectedIndex = choice;
    list.addEventListener("input", update);
    mark.after(list);
    mark.setAttribute("aria-pressed", "true");
    chosen.set(mark, list);
  }

  function clearMark(mark) {
    chosen.get(mark).remove();
    chosen.delete(mark);
    mark.setAttribute("aria-pressed", "false");
  }

  function showCommand(text) {
    const item = find("template").content.cloneNode(true);
    const [code, copy] = [item.querySelector("code"), item.querySelector("button")];
    code.textContent = text;
    copy.addEventListener("click", () => {
      // Unlike navigator.clipboard, this also works in a file that a phone has opened from a chat.
      getSelection().selectAllChildren(code);
      if (document.execCommand("copy")) copy.textContent = labels.copied;
    });
    return item;
  }

  function update() {
    const corrections = [...chosen].map(([mark, list]) => choicesOf(mark)[list.selectedIndex]);
    const commands = new Set(corrections.map((each) => command(policy, each)));
    find("#only-in-file").hidden = !commands.delete(null);
    find("#commands").replaceChildren(...[...commands].map(showCommand));
    find("#download").href = `data:application/toml,${encodeURIComponent(policyFile(policy, corrections))}`;
    bar.querySelector("b").textContent = chosen.size;
    panel.hidden = bar.hidden = chosen.size === 0;
    const saved = [...chosen].map(([mark, list]) => [marks.indexOf(mark), list.selectedIndex]);
    remember("marks", Object.fromEntries(saved));
  }

  for (const mark of marks) {
    mark.addEventListener("click", () => {
      if (chosen.has(mark)) clearMark(mark);
      else setMark(mark);
      update();
    });
  }
  bar.addEventListener("click", () => panel.scrollIntoView());
  for (const [place, choice] of Object.entries(recall("marks"))) setMark(marks[place], choice);
  update();
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll("#corrections").forEach(setUpCorrections));
