// The pairs of texts that lie over each other: on the page, and in each figure.
(() => {
  const boxesIn = (root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), boxes = [];
    while (walker.nextNode()) {
      const range = document.createRange(), node = walker.currentNode;
      range.selectNodeContents(node);
      if (!node.data.trim()) continue;
      for (const box of range.getClientRects()) boxes.push({ box, node });
    }
    return boxes;
  };
  // A line's box is taller than its letters.
  const meet = (a, b) => {
    const slack = 0.3 * Math.min(a.height, a.width, b.height, b.width);
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return across > slack && down > slack;
  };
  const pairs = (boxes) =>
    boxes.flatMap((a, i) =>
      boxes.slice(0, i).filter((b) => a.node !== b.node && meet(a.box, b.box)).map((b) => [a.node.data, b.node.data]));

  const found = pairs(boxesIn(document.querySelector("main") ?? document.body));
  for (const image of document.querySelectorAll('img[src^="data:image/svg"]')) {
    const bytes = Uint8Array.from(atob(image.src.split(",")[1]), (each) => each.charCodeAt(0));
    const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml").documentElement;
    svg.querySelector("style")?.remove();
    svg.style.width = `${image.width}px`;
    document.body.append(svg);
    const frame = svg.getBoundingClientRect(), boxes = boxesIn(svg);
    const isCut = ({ box }) => box.left < frame.left - 2 || box.right > frame.right + 2;
    found.push(...pairs(boxes), ...boxes.filter(isCut).map(({ node }) => [node.data, "the edge"]));
    svg.remove();
  }
  return found;
})();
