// Which module draws and corrects each game. docs/web-app.md lists what such a module exports.

const VIEWS = {
  blokus: () => import("./blokus/view.js"),
  duo: () => import("./blokus/view.js"),
  blockness: () => import("./blockness/view.js"),
};

export const hasView = (gameName) => gameName in VIEWS;
export const loadView = (gameName) => VIEWS[gameName]();
