// List what is too wide for the page, is cut off, or lies on something else.
const SLACK = 1.5;
const PICTURES = "img, svg, math";
const printing = matchMedia("print").matches;
// Around the manual's article are the theme's menus, which slide over it by design.
const root = document.querySelector("article.md-content__inner") ?? document.body;
const found = new Set();

for (const folded of root.querySelectorAll("details")) folded.open = true;
scrollTo(0, 0);

const { scrollWidth, clientWidth } = document.documentElement;
if (scrollWidth > clientWidth) found.add(`overflow: the page is ${scrollWidth} px wide, on ${clientWidth} px`);

const shown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
const name = (text) => `"${text.trim().replace(/\s+/g, " ").slice(0, 40)}"`;

// The nearest box that hides or scrolls whatever is wider than itself.
const frames = new Map([[root, root]]);
function frameOf(element) {
  if (!frames.has(element)) {
    const { overflowX, display } = getComputedStyle(element);
    const clips = element.matches("svg") || (overflowX !== "visible" && display !== "inline");
    frames.set(element, clips ? element : frameOf(element.parentElement));
  }
  return frames.get(element);
}

const boxes = [];
function add(element, label, { left, right, top, bottom }, frame) {
  if (right - left <= SLACK || bottom - top <= SLACK) return;
  const edge = frame.getBoundingClientRect();
  // Text for screen readers is kept in a box of one pixel.
  if (edge.width <= 1) return;
  const { overflowX, overflowY } = getComputedStyle(frame);
  const scrolls = frame !== root && !printing && ["auto", "scroll"].includes(overflowX);
  const beside = left < edge.left - SLACK || right > edge.right + SLACK;
  const beyond = overflowY === "hidden" && (top < edge.top - SLACK || bottom > edge.bottom + SLACK);
  if (frame === root) {
    // A phone's margins are narrow, and the manual's tables reach into them.
    const outside = left < -SLACK || right > Math.min(clientWidth, edge.right + 16) + SLACK;
    if (outside) found.add(`overflow: ${label}`);
  } else if ((beside && !scrolls) || beyond) found.add(`cut off: ${label}`);
  boxes.push({ element, label, left, right, top, bottom, frame, edge });
}

const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
const range = document.createRange();
while (texts.nextNode()) {
  const { data, parentElement } = texts.currentNode;
  if (!data.trim() || parentElement.closest("math") || !shown(parentElement)) continue;
  range.selectNodeContents(texts.currentNode);
  for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
    // A line's box has room above and below its letters.
    const room = Math.min(width, height) / 5;
    add(parentElement, name(data), { left, right, top: top + room, bottom: bottom - room }, frameOf(parentElement));
  }
}
for (const picture of root.querySelectorAll(PICTURES)) {
  if (!shown(picture)) continue;
  const label = `<${picture.localName}> ${name(picture.alt ?? picture.ariaLabel ?? picture.textContent)}`;
  add(picture, label, picture.getBoundingClientRect(), frameOf(picture.parentElement));
}

// What has scrolled out of its frame can only meet the other contents of that frame.
function span(box, other) {
  if (box.frame === root || box.frame === other.frame) return box;
  return { left: Math.max(box.left, box.edge.left), right: Math.min(box.right, box.edge.right) };
}

boxes.sort((a, b) => a.top - b.top);
boxes.forEach((a, at) => {
  for (let next = at + 1; next < boxes.length && boxes[next].top < a.bottom - SLACK; next++) {
    const b = boxes[next];
    // A drawing's own labels lie on it.
    if (a.frame === b.element && a.element !== b.element) continue;
    if (b.frame === a.element && a.element !== b.element) continue;
    const [one, other] = [span(a, b), span(b, a)];
    if (Math.min(one.right, other.right) - Math.max(one.left, other.left) > SLACK) {
      found.add(`overlap: ${a.label} and ${b.label}`);
    }
  }
});
// One wide table would fill the screen with its cells.
return [...found].slice(0, 10);
