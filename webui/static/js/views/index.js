// Which module draws and corrects each game. docs/architecture.md lists what a view offers.

const VIEWS = {
  blokus: () => import("./blokus/view.js"),
  duo: () => import("./blokus/view.js"),
  blockness: () => import("./blockness/view.js"),
};

/** From a game's entry in `GET /rules`. */
export const loadView = async (rules) => (await VIEWS[rules.name]()).createView(rules);
