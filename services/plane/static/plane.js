addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

function show(reveal, open) {
  reveal.firstElementChild.setAttribute("aria-expanded", open);
  reveal.lastElementChild.hidden = !open;
}

addEventListener("click", (event) => {
  for (const reveal of document.querySelectorAll(".reveal")) {
    if (event.target === reveal.firstElementChild) show(reveal, reveal.lastElementChild.hidden);
    else if (!reveal.contains(event.target)) show(reveal, false);
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelectorAll(".reveal").forEach((each) => show(each, false));
});
