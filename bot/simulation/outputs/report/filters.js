// Searching ignores vowels, hamzas, case and the kind of digits, as a reader would.
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}ـ]/gu, "")
    .replace(/ة/g, "ه")
    .replace(/ى/g, "ي")
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();

// Only a row's own members and message are searched, and not the message before it.
function searchable(row) {
  const textsOf = (selector) => [...row.querySelectorAll(selector)].map((each) => fold(each.textContent));
  const names = textsOf(".who .member");
  return { names, text: [...names, ...textsOf(".message")].join(" ") };
}

// A member's whole name finds that member alone, so "Member 6" does not find Member 60.
function searcher(rows, typed) {
  const query = fold(typed);
  if (!query) return () => true;
  for (const row of rows) row.content ??= searchable(row.element);
  const namesMember = (row) => row.content.names.includes(query);
  if (rows.some(namesMember)) return namesMember;
  const terms = query.split(" ");
  return (row) => terms.every((term) => row.content.text.includes(term));
}

function setUpFilters(section) {
  const find = (selector) => section.querySelector(selector);
  const form = find("form");
  const controls = [...form.querySelectorAll("input, select")];
  const tagControls = [...form.querySelectorAll("select, #disputed")];
  const pageSize = Number(section.dataset.page);
  const rows = [...section.querySelectorAll("tbody tr")].map((element) => ({ element }));
  let limit = pageSize;

  const stateOf = (control) => (control.type === "checkbox" ? "checked" : "value");
  const chosenTag = (control) => control[stateOf(control)] && control.value;

  function show() {
    const tags = tagControls.map(chosenTag).filter(Boolean);
    const isFound = searcher(rows, find("#search").value);
    let matches = 0;
    for (const row of rows) {
      const wanted = tags.every((tag) => row.element.classList.contains(tag)) && isFound(row);
      matches += wanted;
      row.element.hidden = !wanted;
      row.element.classList.toggle("later", matches > limit); // off the screen, but printed
    }
    section.classList.toggle("revealed", Boolean(find("#reveal")?.checked));
    find("#count").textContent = find("#count").dataset.text.replace("#", matches.toLocaleString("en"));
    find("#more").hidden = matches <= limit;
    find("#no-match").hidden = matches > 0;
    find("#clear").disabled = !tags.length && !find("#search").value;
  }

  function save() {
    const values = controls.map((control) => [control.id, control[stateOf(control)]]);
    remember("filters", { ...Object.fromEntries(values), limit });
  }

  function restore() {
    const saved = recall("filters");
    form.reset();
    for (const control of controls) {
      if (control.id in saved) control[stateOf(control)] = saved[control.id];
    }
    limit = saved.limit ?? pageSize;
    show();
  }

  function showOnly(tags) {
    find("#search").value = "";
    for (const control of tagControls) {
      if (control.type === "checkbox") control.checked = tags.includes(control.value);
      else control.value = [...control.options].find((each) => tags.includes(each.value))?.value ?? "";
    }
    showFirst(pageSize);
  }

  function showFirst(count) {
    limit = count;
    show();
    save();
  }

  function followLink(event) {
    const link = event.target.closest("a[data-tags]");
    if (!link) return;
    event.preventDefault();
    showOnly(link.dataset.tags.split(" "));
    section.scrollIntoView();
  }

  function toggleVeil(event) {
    const words = event.target.closest(".words[role=button]");
    if (words && (event.type === "click" || event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      words.classList.toggle("veiled");
    }
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => showFirst(event.target.id === "reveal" ? limit : pageSize));
  find("#clear").addEventListener("click", () => showOnly([]));
  find("#more").addEventListener("click", () => showFirst(limit + 4 * pageSize));
  document.addEventListener("click", followLink);
  section.addEventListener("click", toggleVeil);
  section.addEventListener("keydown", toggleVeil);
  window.addEventListener("pageshow", restore);
  restore();
}

// Said before the rows are parsed, so that the browser lays out only the first page of them.
document.body.classList.add("scripted");
addEventListener("DOMContentLoaded", () => document.querySelectorAll("#decisions").forEach(setUpFilters));
