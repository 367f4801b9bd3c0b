"use strict";

// Searching ignores vowels, hamzas and case, as a reader would.
const fold = (text) =>
  text.normalize("NFKD").replace(/[\p{M}ـ]/gu, "").replace(/ة/g, "ه").replace(/ى/g, "ي").toLowerCase();

function setUpDecisions(section) {
  const find = (selector) => section.querySelector(selector);
  const page = Number(section.dataset.page);
  const rows = [...section.querySelectorAll("tbody tr")].map((element) => ({
    element,
    tags: element.dataset.tags.split(" "),
  }));
  let limit = page;

  function show() {
    const chosen = section.querySelectorAll("select, #disputed:checked");
    const tags = [...chosen].map((control) => control.value).filter(Boolean);
    const terms = fold(find("#search").value).split(/\s+/).filter(Boolean);
    let matches = 0;
    for (const row of rows) {
      const wanted =
        tags.every((tag) => row.tags.includes(tag)) &&
        terms.every((term) => (row.text ??= fold(row.element.textContent)).includes(term));
      matches += wanted;
      row.element.hidden = !wanted || matches > limit;
    }
    find("#count").value = find("#count").dataset.text.replace("#", matches.toLocaleString("en"));
    find("#more").hidden = matches <= limit;
    find("#no-match").hidden = matches > 0;
  }

  function toggleVeil(event) {
    const words = event.target.closest("[role=button]");
    if (words && (event.type === "click" || event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      words.classList.toggle("veiled");
    }
  }

  find("form").addEventListener("submit", (event) => event.preventDefault());
  find("form").addEventListener("input", (event) => {
    section.classList.toggle("revealed", find("#reveal").checked);
    if (event.target.id !== "reveal") limit = page;
    show();
  });
  find("#more").addEventListener("click", () => {
    limit += 4 * page;
    show();
  });
  document.querySelector("#see-differences")?.addEventListener("click", () => {
    find("form").reset();
    find("#disputed").click();
  });
  section.addEventListener("click", toggleVeil);
  section.addEventListener("keydown", toggleVeil);
  section.classList.add("scripted");
  show();
}

document.querySelectorAll("#decisions").forEach(setUpDecisions);
