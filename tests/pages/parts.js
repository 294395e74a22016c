// One file may hold several pages, of which the address chooses one. List an anchor in each that is hidden.
return [...document.querySelectorAll(".page")]
  .filter((page) => !page.checkVisibility())
  .map((page) => `#${page.id || page.querySelector("[id]").id}`);
