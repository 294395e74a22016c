// List the formulas that are not drawn as formulas.
const found = [];
const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (texts.nextNode()) {
  const { data, parentElement } = texts.currentNode;
  if (parentElement.closest("code, pre, script, style, annotation")) continue;
  if (/\\[a-zA-Z]{2}|\\[([]|\$\S[^$]*\$/.test(data)) found.push(`raw formula: ${data.trim().slice(0, 60)}`);
}
for (const formula of document.querySelectorAll("math")) {
  if (!formula.checkVisibility()) continue;
  const stacked = [...formula.querySelectorAll("mfrac")].every(({ children: [above, below] }) =>
    below && above.getBoundingClientRect().top < below.getBoundingClientRect().top - 2);
  if (!stacked || formula.querySelector("merror") || !formula.getBoundingClientRect().width) {
    found.push(`broken formula: ${formula.textContent.slice(0, 60)}`);
  }
}
return found;
