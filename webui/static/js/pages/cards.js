import { api } from "../api.js";
import { byId } from "../dom.js";
import { showingNews } from "../messages.js";

const form = byId("names");
const { count, names } = form.elements;
const typed = () => names.value.split("\n").map((line) => line.trim()).filter(Boolean);

const save = showingNews(byId("news"), async (wanted) => {
  await api("PUT", "/room", { names: wanted });
  location.reload();
});

count.addEventListener("change", () => {
  const wanted = typed().slice(0, count.value);
  for (let number = 1; wanted.length < count.value; number++) {
    if (!wanted.includes(`Table ${number}`)) wanted.push(`Table ${number}`);
  }
  save(wanted);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save(typed());
});
byId("print")?.addEventListener("click", () => print());
