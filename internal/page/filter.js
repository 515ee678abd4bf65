const box = document.getElementById("filter");
box.hidden = false;
box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/);
  for (const item of document.querySelectorAll(".card, section > .scroll tbody tr")) {
    const text = (item.querySelector("h4") ?? item).textContent.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word));
  }
});
