// A double click does what one click does. By its second press, something else may be beneath.

/** Words can still be selected: a field or a text is one place, however it is redrawn. */
const placeOf = (target) => target.closest(".prose") ?? target;

export function ignoreSecondClicks() {
  let first = null;
  function guard(event) {
    const place = placeOf(event.target);
    if (event.type === "mousedown" && event.detail < 2) first = place;
    if (event.detail < 2 || (place === first && !place.closest("button, summary"))) return;
    event.preventDefault();
    event.stopPropagation();
  }
  for (const type of ["mousedown", "click"]) addEventListener(type, guard, { capture: true });
}
