// List the cells of tables that are off the screen until their table is scrolled sideways.
return [...document.querySelectorAll("td")]
  .filter((cell) => cell.getBoundingClientRect().right > document.documentElement.clientWidth)
  .map((cell) => `off the screen: ${cell.textContent}`);
