// The table page's part in the browser: where a tap fell, and what stays in sight and in focus.

// Tells the server which piece was chosen, and where in the drawing's own measure.
function tablePoint(event, emit) {
  const keyed = event.type === "keydown", svg = event.currentTarget.querySelector("svg");
  if (event.key === "Escape") tableShown(".offers button, .acting .q-item")?.focus();
  if (!svg || (keyed && !["Enter", " "].includes(event.key))) return;
  event.preventDefault();
  const piece = event.target.closest("[data-piece]"), box = piece?.getBoundingClientRect();
  if (keyed && !piece) return;
  const at = (keyed ? new DOMPoint(box.x + box.width / 2, box.y + box.height / 2)
                    : new DOMPoint(event.clientX, event.clientY))
    .matrixTransform(svg.getScreenCTM().inverse());
  emit({
    piece: piece?.dataset.piece ?? "", about: piece?.querySelector("title")?.textContent ?? "",
    pixels: box ? Math.max(box.width, box.height) : 0, x: at.x, y: at.y,
  });
}

// One handler serves every button, and says which position the button was shown with.
function tablePress(event, emit) {
  const button = event.target.closest("button");
  if (button) emit({index: +button.dataset.index, shown: +button.dataset.shown});
}

function tableShown(selector) {
  return [...document.querySelectorAll(selector)].find((each) => each.offsetParent);
}

function tablePiece(name) {
  return document.querySelector(`.drawing [data-piece="${CSS.escape(name)}"]`);
}

function tableCentre(name) {
  const port = document.querySelector(".viewport"), frame = port.getBoundingClientRect();
  const at = (tablePiece(name) ?? port.firstElementChild).getBoundingClientRect();
  port.scrollBy(at.x + at.width / 2 - frame.x - frame.width / 2,
                at.y + at.height / 2 - frame.y - frame.height / 2);
}

// Each change redraws the pieces and the options, which would send Tab back to the top of the page.
addEventListener("DOMContentLoaded", () => {
  let held = null, asking = false;
  addEventListener("keydown", (event) => held = event.target === document.body ? held : event.target);
  addEventListener("pointerdown", () => held = null);
  new MutationObserver(() => {
    const confirm = tableShown(".pending button"), asked = confirm && !asking;
    asking = Boolean(confirm);
    if (!held?.getClientRects().length || asked) {
      const piece = !asked && held?.dataset.piece && tablePiece(held.dataset.piece);
      held &&= piece || confirm || tableShown(".throwing input, .offers button");
      held?.focus();
    }
  }).observe(document.body, {subtree: true, childList: true, attributeFilter: ["class"]});
});
