// Marks each edge beyond which there is more to see, and shuts the contents once they have been used.

function mark(frame) {
  const { scrollLeft, scrollWidth, clientWidth } = frame.firstElementChild;
  frame.classList.toggle("more-left", scrollLeft > 1);
  frame.classList.toggle("more-right", scrollWidth - clientWidth - scrollLeft > 1);
}

for (const frame of document.querySelectorAll(".wide")) {
  const part = frame.firstElementChild, resized = new ResizeObserver(() => mark(frame));
  for (const box of [part, part.firstElementChild ?? part]) resized.observe(box);
  part.addEventListener("scroll", () => mark(frame), { passive: true });
}

const contents = document.querySelector(".contents details");
addEventListener("click", ({ target }) => {
  if (!contents.contains(target) || target.closest("a")) contents.open = false;
});
contents.addEventListener("focusout", ({ relatedTarget }) => {
  if (relatedTarget && !contents.contains(relatedTarget)) contents.open = false;
});
contents.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  contents.open = false;
  contents.firstElementChild.focus();
});
