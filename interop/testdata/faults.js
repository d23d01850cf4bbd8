// Lists what would keep a reader from reading the page, as it is laid out now.
(() => {
  const faults = [];
  const all = selector => [...document.querySelectorAll(selector)];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
  for (const e of all("script, img, iframe, link, object, a:not([href^='#']), [onerror], [onload], i, b")) faults.push("markup: " + e.outerHTML);
  if (document.querySelector(".answer").getBoundingClientRect().top > 400) faults.push("the answer is not in sight");

  for (const plot of all("svg.plot")) {
    const labels = [...plot.querySelectorAll("text")].filter(t => t.textContent).map(t => [t.textContent, t.getBoundingClientRect()]);
    labels.forEach(([text, a], i) => {
      if (a.left < 0 || a.right > width) faults.push("off the page: " + text);
      if (a.height < 11) faults.push("too small: " + text);
      for (const [other, b] of labels.slice(i + 1)) {
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 3) faults.push(`"${text}" lies on "${other}"`);
      }
    });
  }

  // Contrast as WCAG 2 defines it, held to its level AA.
  const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
    .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
  const behind = e => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
  };
  for (const e of all("h1, h2, h3, p, li, a, th, td, code, figcaption, text")) {
    const ink = getComputedStyle(e)[e.tagName === "text" ? "fill" : "color"];
    const [dark, light] = [luminance(ink), luminance(behind(e))].sort((a, b) => a - b);
    if ((light + 0.05) / (dark + 0.05) < 4.5) faults.push("too faint: " + e.textContent);
  }
  return faults;
})()
