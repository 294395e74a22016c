// The search reads a dash before a word as "without this word", and finds nothing for "--group".
// So two dashes become non-breaking ones, which look the same and which mkdocs.yml makes a separator.
document.querySelector("[data-md-component=search-query]").addEventListener("input", ({ target }) => {
  const { selectionStart, selectionEnd } = target;
  target.value = target.value.replaceAll("--", "\u2011\u2011");
  target.setSelectionRange(selectionStart, selectionEnd);
});
