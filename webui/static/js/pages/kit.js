import { api, isHost, upload } from "../api.js";
import { paletteOf } from "../colours.js";
import { button, byId, dropdown, html, icon, segments as choice, show, svg, tick } from "../dom.js";
import { listed, loading, notice, showingNews, waitingFor } from "../messages.js";
import { pointIn } from "../perspective.js";
import { photoButtons } from "../photo-sources.js";
import { profileField } from "../profiles.js";
import { drawLake, drawNumbers, drawPiece, frameOf } from "../views/blockness/drawing.js";
import { FROM_ABOVE } from "../views/blockness/viewpoints.js";

const BRUSHES = [["2", "Dark"], ["3", "Middle"], ["4", "Light"], [".", "No hole"]];
const LONGEST_OFFERED = 9;

const palette = paletteOf();
const MEMORY = "kit-draft";
const draft = JSON.parse(localStorage.getItem(MEMORY)) ?? { lake: null, segments: [], replace: false };
const keepDraft = () => localStorage.setItem(MEMORY, JSON.stringify(draft));
const withItem = (items, index, item) => [...items].map((old, at) => (at === index ? item : old));
const read = (path, photo) => waitingFor("Reading the photo…", (signal) => upload(path, "photo", photo, { signal }));
let problems = [];
let brush = "2";
const opened = new Set();

/** Run a step, and show its failure or the warnings it returns under that step. */
const step = (newsId, action) => async (...parameters) => {
  await showingNews(byId(newsId), action)(...parameters);
  byId("save-button").disabled = !isHost || !draft.lake || problems.length > 0;
};

function showLake() {
  const { lake } = draft;
  const paint = (event) => {
    const [column, row] = pointIn(event.currentTarget, event).map(Math.round);
    if (lake[row]?.[column] === undefined) return;
    draft.lake = withItem(lake, row, withItem(lake[row], column, brush).join(""));
    keepDraft();
    showLake();
  };
  const counts = ["2", "3", "4"].map((zone) => [...lake.join("")].filter((mark) => mark !== "." && mark <= zone).length);
  const typed = (event) => {
    const rows = event.target.value.trim().split(/\s+/);
    const fits = rows.every((row) => /^[234.]+$/.test(row) && row.length === rows[0].length);
    event.target.setCustomValidity(fits ? "" : "Rows must be equally long, and hold only 2, 3, 4 and full stops.");
    if (!event.target.reportValidity()) return;
    draft.lake = rows;
    keepDraft();
    showLake();
  };
  show(byId("lake"),
    svg("svg", { viewBox: frameOf(FROM_ABOVE, { arches: [] }, lake), role: "img", "aria-label": "The lake as it was read", onclick: paint, "data-repeats": true },
      drawLake(FROM_ABOVE, lake), drawNumbers(lake)),
    html("p", {}, `${counts[0]} holes for two players, ${counts[1]} for three and ${counts[2]} for four. To correct a hole, pick its water and tap it.`),
    choice("water", BRUSHES, brush, (chosen) => (brush = chosen)),
    html("details", {}, html("summary", {}, "Correct it as text"),
      html("label", { class: "field" }, html("span", {}, "The fewest players for each hole, or a full stop for no hole"),
        html("textarea", { rows: lake.length, onchange: typed }, lake.join("\n")))));
}

const setSegments = step("segment-news", async (next) => {
  const segments = [...await next].sort((one, other) => one.top - other.top);
  const { levels, heights, ...rest } = await api("POST", "/kit/levels", { segments });
  [draft.segments, problems] = [segments, rest.problems];
  keepDraft();
  const colours = [...new Set(segments.map(({ colour }) => colour))].sort();
  show(byId("segments"), colours.map((colour) => colourCard(colour, levels, heights)));
  return problems.map((problem) => notice("warn", null, `${problem} Photograph it again, or correct it below.`));
});

function colourCard(colour, levels, heights) {
  const numbers = (count) => Array.from({ length: count }, (_, index) => [String(index + 1), String(index + 1)]);
  const own = draft.segments.map((segment, index) => ({ segment, index })).filter(({ segment }) => segment.colour === colour);
  const line = ({ segment, index }) => {
    const change = (changes) => setSegments(withItem(draft.segments, index, { ...segment, ...changes }));
    return html("div", { class: "row" },
      dropdown("Length", numbers(Math.max(LONGEST_OFFERED, segment.length)), String(segment.length), (length) => change({ length: Number(length) })),
      dropdown("Height", numbers(levels.length), String(heights[index]), (height) => change({ top: levels[height - 1] })),
      button(icon("close"), () => setSegments(draft.segments.filter((each) => each !== segment)), { class: "plain", "aria-label": "Remove this segment" }));
  };
  const remember = (event) => (event.target.open ? opened.add(colour) : opened.delete(colour));
  return html("div", { class: "stack", "data-colour": colour },
    html("h3", { class: "row" }, palette.swatch(colour), `${palette.title(colour)}: ${own.length} segments`),
    html("div", { class: "row" }, own.map(({ segment, index }) => drawPiece({ ...segment, height: heights[index] }, palette.look(colour)))),
    html("details", { open: opened.has(colour), ontoggle: remember }, html("summary", {}, `Correct ${colour}`),
      html("div", { class: "stack" },
        html("p", { class: "quiet small" }, "Length counts the steps from one foot's hole to the other's."),
        own.map(line),
        html("div", { class: "actions" },
          button("Add a segment", () => setSegments([...draft.segments, { ...own.at(-1).segment }])),
          button(`Drop ${colour}`, () => setSegments(draft.segments.filter((each) => each.colour !== colour)))))));
}

/** A new photo of a colour takes the place of the last one. */
async function withPhoto(photo) {
  const { segments } = await read("/kit/segments", photo);
  return [...draft.segments.filter((old) => !segments.some(({ colour }) => colour === old.colour)), ...segments];
}

show(byId("lake-photo"), photoButtons(step("lake-news", async (photo) => {
  const { lake, warnings } = await read("/kit/lake", photo);
  draft.lake = lake;
  keepDraft();
  showLake();
  return warnings.map((warning) => notice("warn", null, warning));
})));
show(byId("segment-photo"), photoButtons((photo) => setSegments(withPhoto(photo))));

/** The colours that the profile has already stay in it, unless the user says otherwise. */
async function showKept(field) {
  const { kit } = field.exists() ? await api("GET", field.path()) : {};
  const colours = Object.keys(kit?.sets ?? {});
  show(byId("kept"), kit && tick(`Keep its other colours (it has ${listed(colours)})`, !draft.replace, (on) => keepDraft(draft.replace = !on)));
  draft.lake ??= kit?.lake ?? null;
}

await loading(async () => {
  const field = await profileField();
  show(byId("profile"), field.element);
  field.input.addEventListener("change", () => loading(() => showKept(field)));
  byId("save-button").onclick = step("save-news", async () => {
    const { kit } = await api("PUT", `${field.path()}/kit`, draft);
    localStorage.removeItem(MEMORY);
    return notice("good", null,
      html("p", {}, `Saved, with ${listed(Object.keys(kit.sets))}. New photos are judged with this set. `, html("a", { href: "/" }, "Score a game")));
  });
  await showKept(field);
  if (draft.lake) showLake();
  if (draft.segments.length) await setSegments(draft.segments);
});
