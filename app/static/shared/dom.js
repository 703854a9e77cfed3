// Builds elements. Strings become text nodes, so nothing is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.quiet", { id: "a", onclick }, "text", child)`. Empty children are left out. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  fill(made, ...children);
  return made;
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().filter(Boolean));
}

/** Unlike `disabled`, this lets a button keep the focus. */
export function setAvailable(button, available) {
  button.setAttribute("aria-disabled", !available);
}
