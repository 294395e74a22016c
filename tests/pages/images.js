// List the images that the browser cannot draw.
return Promise.all(
  [...document.images].map((image) => {
    image.loading = "eager";
    return image.decode().then(() => [], () => [`dead image: ${image.getAttribute("src")?.slice(0, 80)}`]);
  }),
).then((found) => found.flat());
